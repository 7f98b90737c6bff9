"""Contrast ratios, as WCAG defines them, of the colours and of controls as they are painted."""

import colorsys
import itertools

import numpy as np
import pytest
from PySide6 import QtWidgets as widgets
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPalette

from engine.charts.confusion import COLOUR, opacity
from engine.charts.look import DARK, LIGHT, MARKER_RADIUS, rgb
from engine.data.styles import COLOURS, MARKERS
from gui.core import theme
from gui.plot.markers import Marker, draw_marker
from gui.widgets.controls import check_box, column, holder

OWN_COLOURS = ("#000000", "#ffffff", "#0000ff", "#ff0000", "#ffff00", "#101040")
DOUBTS = np.linspace(0, 1, 5)


def luminance(colours):
    shares = np.asarray(rgb(colours) if isinstance(colours, str) else colours) / 255
    linear = np.where(shares <= 0.03928, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast(one, other):
    ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05)
    return np.maximum(ratio, 1 / ratio)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(float)


@pytest.fixture(params=["dark", "light"])
def look(request, qapp):
    theme.choose_theme(request.param)
    yield theme.look()
    theme.choose_theme("light")


def test_the_ratio_is_that_of_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


def test_every_class_colour_shows_in_the_dark():
    for colour in (*COLOURS, *OWN_COLOURS):
        tints = DARK.tints(colour, DOUBTS)
        assert contrast(DARK.colour(colour), DARK.background) >= 4.5
        assert contrast(tints, DARK.ink).min() >= 4
        assert contrast(tints, DARK.rim).min() >= 3
        assert contrast(tints, DARK.accent).min() >= 2.4
        assert LIGHT.colour(colour) == colour


def test_dark_regions_keep_their_hue_and_stay_apart():
    tints = {colour: DARK.tints(colour, DOUBTS) for colour in COLOURS[:7]}
    for colour, shades in tints.items():
        hue, saturation, _ = colorsys.rgb_to_hsv(*shades[0])
        assert abs((hue - colorsys.rgb_to_hsv(*rgb(colour))[0] + 0.5) % 1 - 0.5) < 20 / 360
        assert saturation > 0.5
        assert np.linalg.norm(shades[0] - shades[-1]) > 25
    for one, other in itertools.combinations(tints.values(), 2):
        assert np.linalg.norm(one[0] - other[0]) > 45
    # Brown is orange that is too dark. CSS's "saddlebrown" has a value of 139.
    assert tints[COLOURS[1]][0].max() > 170


def test_a_hollow_marker_stands_out_on_its_own_region(qapp):
    for colour, shape in zip((*COLOURS, *OWN_COLOURS), itertools.cycle(MARKERS)):
        image = QImage(24, 24, QImage.Format.Format_RGB32)
        image.fill(QColor(*DARK.tints(colour, DOUBTS)[0].astype(int)))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, QPointF(12, 12), Marker(shape, colour, True), MARKER_RADIUS, DARK)
        drawn = pixels(image).reshape(-1, 3)
        assert (contrast(drawn, drawn[luminance(drawn).argmin()]) >= 4.5).sum() >= 12, colour


def test_text_can_be_read_on_every_surface(look):
    def named(role):
        return QGuiApplication.palette().color(getattr(QPalette.ColorRole, role)).name()

    surfaces = ("Window", "Base", "AlternateBase", "Button")
    for text, surface in itertools.product(("Text", "PlaceholderText", "Link"), surfaces):
        assert contrast(named(text), named(surface)) >= 4.5, (text, surface)
    assert contrast(named("HighlightedText"), named("Highlight")) >= 4.5
    background = rgb(look.background)
    assert contrast(background + (rgb(COLOUR) - background) * opacity(1), look.ink) >= 4.5


def filled(kind, add):
    control = kind()
    getattr(control, add)("One")
    return control


def test_an_unticked_box_has_a_clear_outline(look, qtbot):
    listing = filled(widgets.QListWidget, "addItem")
    listing.item(0).setCheckState(Qt.CheckState.Unchecked)
    listing.item(0).setText("")
    menu = widgets.QMenu()
    menu.addAction(" ").setCheckable(True)
    for control in (widgets.QCheckBox(), widgets.QRadioButton(), listing, menu):
        qtbot.addWidget(control)
        drawn = pixels(control.grab().toImage())
        assert (contrast(drawn, np.median(drawn, (0, 1))) >= 3).sum() >= 20, control


def test_a_check_box_grows_with_the_text(qtbot):
    qtbot.addWidget(box := check_box("", print, ""))
    metric = widgets.QStyle.PixelMetric.PM_IndicatorWidth
    usual = box.style().pixelMetric(metric)
    theme.magnify(2)
    try:
        assert box.sizeHint().width() >= box.style().pixelMetric(metric) == 2 * usual
    finally:
        theme.magnify(1)


def test_the_focus_mark_of_every_control_is_clear(look, qtbot):
    controls = [
        *(kind("Text") for kind in (widgets.QPushButton, widgets.QCheckBox, widgets.QRadioButton)),
        *(kind() for kind in (widgets.QLineEdit, widgets.QDoubleSpinBox, widgets.QPlainTextEdit)),
        widgets.QToolButton(autoRaise=True, text="Text"),
        widgets.QSlider(Qt.Orientation.Horizontal),
        widgets.QTableWidget(2, 2),
        filled(widgets.QComboBox, "addItem"),
        filled(widgets.QListWidget, "addItem"),
        filled(widgets.QTabBar, "addTab"),
    ]
    sheet = holder(column(first := widgets.QPushButton(), *controls))
    qtbot.addWidget(sheet)
    with qtbot.waitActive(sheet):
        sheet.show()
        sheet.activateWindow()
    first.setFocus()
    before = [pixels(sheet.grab(control.geometry()).toImage()) for control in controls]
    for control, plain in zip(controls, before, strict=True):
        qtbot.keyClick(first, Qt.Key.Key_Tab)
        control.setFocus(Qt.FocusReason.TabFocusReason)
        focused = pixels(sheet.grab(control.geometry()).toImage())
        assert (contrast(plain, focused) >= 3).sum() >= 60, control
