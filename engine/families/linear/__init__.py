"""What the families with linear scores share."""
