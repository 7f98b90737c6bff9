"""A folder for each family of models. Nothing outside imports them: see the registry."""
