"""What the views show: the document, its frames and the canvas's overlays."""
