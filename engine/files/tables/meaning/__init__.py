"""Stage 3: from columns to features and classes."""
