"""The main window, its menus, and starting up."""
