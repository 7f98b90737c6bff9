"""Light and dark palettes, text size and icons."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QSettings, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QIcon,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QApplication

from engine.charts.look import DARK, LIGHT, Look
from engine.data.styles import MARKERS, ClassStyle

THEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
RESTYLED = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange)
_Role = QPalette.ColorRole
# Icons read these colours each time that they are painted, and so follow the theme.
_ICON_INK, _ICON_FAINT = QColor(), QColor()


def look() -> Look:
    """The colours of the theme in force. Widgets get a `PaletteChange` event when it changes."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def is_chosen(name: str) -> bool:
    return bool(QSettings().value("theme", "system") == name)


def choose_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme()


def apply_theme() -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = is_chosen("dark") or (system_is_dark and not is_chosen("light"))
    colours, panel, button = (DARK, "#22252b", "#363b44") if dark else (LIGHT, "#f3f4f6", "#fbfbfc")
    palette = QPalette(QColor(button), QColor(panel))
    for roles, colour in (
        # Fusion outlines a field in a darker shade of the panel, so the field must be lighter.
        ((_Role.Base, _Role.ToolTipBase), button if dark else colours.background),
        ((_Role.AlternateBase,), panel),
        ((_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText), colours.ink),
        ((_Role.PlaceholderText,), "#aeb4be" if dark else "#646b76"),
        ((_Role.Mid,), "#4d535e" if dark else "#d3d7dd"),
        ((_Role.Highlight, _Role.Accent), "#3d6fd1"),
        ((_Role.Link, _Role.LinkVisited), colours.focus),
        ((_Role.HighlightedText,), "#ffffff"),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    disabled = QColor("#8b929e" if dark else colours.faint)
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, disabled)
    _ICON_INK.setRgb(QColor(colours.ink).rgb())
    _ICON_FAINT.setRgb(disabled.rgb())
    QApplication.setPalette(palette)


def magnification() -> float:
    """How much larger than usual text and markers are. Widgets get a `FontChange` event."""
    app = QGuiApplication.instance()
    return float((app and app.property("magnification")) or 1.0)


def scaled_font(font: QFont, factor: float) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    return font


def translucent(colour: QColor | str, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def magnify(factor: float) -> None:
    app, font = QGuiApplication.instance(), QFont(QApplication.font())
    if app is not None and factor != magnification():
        font.setPointSizeF(font.pointSizeF() * factor / magnification())
        app.setProperty("magnification", factor)
        QApplication.setFont(font)


@lru_cache(maxsize=1)
def _icon_font() -> Any:
    """Left to itself on Windows, qtawesome installs its fonts in the user's folder and registry."""
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    files = (next(folder.glob(f"materialdesignicons6*.{kind}")).name for kind in ("ttf", "json"))
    try:
        return qtawesome.IconicFont(("mdi6", *files, str(folder)))
    except qtawesome.iconic_font.FontError:
        # Windows can be set to block fonts that are not installed.
        return qtawesome


def icon(name: str) -> QIcon:
    """A Material Design icon, such as "play", which follows the palette."""
    result: QIcon = _icon_font().icon(f"mdi6.{name}", color=_ICON_INK, color_disabled=_ICON_FAINT)
    return result


def marker_polygon(marker: str, centre: QPointF, radius: float) -> QPolygonF:
    return QPolygonF([centre + QPointF(x, -y) * radius for x, y in MARKERS[marker]])


@lru_cache(maxsize=256)
def class_icon(style: ClassStyle) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("#ffffff"), 3))
        painter.setBrush(QColor(style.colour))
        painter.drawPolygon(marker_polygon(style.marker, QPointF(32, 32), 21))
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
