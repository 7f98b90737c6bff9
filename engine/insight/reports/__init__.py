"""What a family adds to the report of a fit."""
