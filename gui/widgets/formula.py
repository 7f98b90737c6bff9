"""Typeset mathematics. A formula takes tens of milliseconds, so it is set on the worker."""

import math
import re
import threading
from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.core.jobs import checkpoint
from engine.core.wording import one_line
from gui.core import theme
from gui.core.theme import RESTYLED
from gui.core.worker import Channel, Worker
from gui.widgets.pace import Paced

# ziamath's settings and font caches are global.
_TYPESETTING = threading.Lock()
# Serif mathematics looks smaller than the interface's text at the same size.
_ENLARGEMENT = 1.2
_SMALLEST_SHARE = 0.7
_STALE_AFTER_MS = 450


@lru_cache(maxsize=128)
def latex_to_svg(latex: str, size: float = 16, colour: str = "#000000") -> str:
    """Outlines that Qt can draw, with `size` in pixels. Too slow for the GUI thread."""
    with _TYPESETTING:
        from ziamath.config import config
        from ziamath.zmath import Latex

        # Qt knows no <symbol>, which SVG 2 output is made of.
        config.svg2 = False
        return str(Latex(latex, size=size, color=colour).svg())


def can_typeset(text: str) -> bool:
    """Whether the mathematical font has all these letters. It has no Chinese, for one."""
    with _TYPESETTING:
        from ziamath.zmath import loadedfonts

        return all(loadedfonts["default"].glyphindex(c) for c in text if c.isprintable())


def broken(latex: str, letters: int) -> list[str]:
    """An equation's long sum as lines of about so many letters, broken before its signs."""
    terms, braces, brackets = [""], 0, 0
    for token in re.findall(r"\\.| [-+] | = -|.", latex):
        braces += (token == "{") - (token == "}")
        if braces == 0:
            brackets += (token == "(") - (token == ")")
            terms += [""] * (token in (" + ", " - ") and brackets == 0)
        # ziamath would space a number's own sign out like a subtraction.
        terms[-1] += " = {-}" if token == " = -" and braces == 0 else token
    lines = terms[:1]
    for term in terms[1:]:
        printed = re.sub(r"\\[a-z]+|[{}^]", "", lines[-1] + term)
        if len(one_line(printed)) > letters:
            lines.append(r"\quad")
        lines[-1] += term
    return lines


def latex_to_image(
    latex: str, size: float, colour: str, ratio: float, middle: float | None = None
) -> QImage:
    """For a screen with this device pixel ratio. Safe on any thread.

    With a `middle`, the image is padded so that its centre is so far above the baseline.
    """
    checkpoint()
    renderer = QSvgRenderer(latex_to_svg(latex, size, colour).encode())
    box = renderer.viewBoxF()
    top, height = 0.0, box.height()
    if middle is not None:
        half = math.ceil(max(-box.top() - middle, box.bottom() + middle))
        top, height = half + middle + box.top(), 2 * half
    pixels = QSize(math.ceil(math.ceil(box.width()) * ratio), math.ceil(height * ratio))
    image = QImage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        renderer.render(painter, QRectF(0, top, box.width(), box.height()))
    return image


def _typeset(lines: Sequence[str], size: float, colour: str, ratio: float) -> list[QImage]:
    return [latex_to_image(line, size, colour, ratio) for line in lines]


class Formula(QWidget):
    """Lines of LaTeX, one under another, in the theme's ink and at the text's size.

    They shrink a little to fit the width. Put a formula of unknown size in a scroll area.
    Old lines fade if the new ones are slow to come.
    """

    def __init__(
        self, worker: Worker, name: str, lines: Sequence[str] = (), scale: float = 1.0
    ) -> None:
        super().__init__()
        self._scale = scale
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.images: list[QImage] = []
        self._channel = Channel(worker, self)
        self._asked: object = None
        self.is_stale = False
        self._staleness = Paced(self, self._go_stale, _STALE_AFTER_MS)
        self.set_lines(lines)

    def set_lines(self, lines: Sequence[str], spoken: str = "") -> None:
        """`spoken` is what a screen reader says in place of the LaTeX."""
        self.lines = tuple(lines)
        self.setAccessibleDescription(spoken or "; ".join(lines))
        self._ask()

    def _ask(self) -> None:
        size = self.fontInfo().pixelSize() * _ENLARGEMENT * self._scale
        wanted = self.lines, size, theme.look().ink, self.devicePixelRatioF()
        if self.isVisible() and wanted != self._asked:
            self._asked = wanted
            self._channel.request(partial(_typeset, *wanted), self._show, interrupt=False)
            self._staleness.ask()

    def _go_stale(self) -> None:
        self.is_stale = self._channel.job is not None
        self.update()

    def _show(self, images: list[QImage]) -> None:
        self.images, self.is_stale = images, False
        self._staleness.start()
        self.updateGeometry()
        self.update()

    @property
    def _gap(self) -> int:
        return self.fontMetrics().height() // 3

    def sizeHint(self) -> QSize:
        sizes = [image.deviceIndependentSize() for image in self.images]
        width = max((size.width() for size in sizes), default=0)
        return QSize(math.ceil(width), math.ceil(sum(size.height() + self._gap for size in sizes)))

    def minimumSizeHint(self) -> QSize:
        full = self.sizeHint()
        return QSize(math.ceil(full.width() * _SMALLEST_SHARE), full.height())

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()
        self._go_stale()

    def event(self, event: QEvent) -> bool:
        if event.type() in RESTYLED and "lines" in vars(self):
            self._ask()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        share = min(1.0, self.width() / max(1, self.sizeHint().width()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(share, share)
            painter.setOpacity(0.25 if self.is_stale else 1.0)
            top = self._gap // 2
            for image in self.images:
                painter.drawImage(0, top, image)
                top += round(image.deviceIndependentSize().height()) + self._gap
