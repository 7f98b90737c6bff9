"""What hints and help call the keys on this system. On a Mac, Qt takes "Ctrl" to mean Command."""

import sys

IS_MAC = sys.platform == "darwin"

CTRL = "Command" if IS_MAC else "Ctrl"
ALT = "Option" if IS_MAC else "Alt"
ENTER = "Return" if IS_MAC else "Enter"
PAGE_UP = "Fn+Up" if IS_MAC else "Page Up"
PAGE_DOWN = "Fn+Down" if IS_MAC else "Page Down"
FULL_SCREEN = "Control+Command+F" if IS_MAC else "F11"
