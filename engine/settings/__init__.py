"""What the user can choose: each setting and each family of models, declared once."""
