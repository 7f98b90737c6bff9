"""The icons for Windows and macOS, drawn from the app's own."""

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bundling.layout import MAC_ICON, ROOT, WINDOWS_ICON

_SIDE = 1024


def write_icons() -> None:
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    picture = Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(image.constBits()))
    picture.save(WINDOWS_ICON)
    picture.save(MAC_ICON)
