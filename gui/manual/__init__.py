"""The manual and the glossary, inside the app. Nothing here is imported at the start."""
