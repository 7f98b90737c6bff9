"""A lesson's text on screen. The markup is all made here: a file's own never gets through."""

import base64
import html
import re
from collections.abc import Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from engine.lessons.text import Passage, RichText, Span
from gui.core import theme
from gui.core.worker import Channel, Worker
from gui.widgets.controls import column, discard, holder, row
from gui.widgets.formula import Formula, latex_to_image
from gui.widgets.text import label

_INLINE_ENLARGEMENT = 1.12
_PUNCTUATION = re.compile(r"[.,:;?!]+(?=\s|$)")


def _image_tags(
    formulas: tuple[str, ...], size: float, colour: str, ratio: float, middle: float
) -> dict[str, str]:
    """Qt can only centre an image, `middle` above the baseline."""
    tags = {}
    for latex in formulas:
        image = latex_to_image(rf"\textstyle {latex}", size, colour, ratio, middle)
        image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
        source = f"data:image/png;base64,{base64.b64encode(buffer.data().data()).decode()}"
        box = f'width="{image.width() / ratio:.0f}" height="{image.height() / ratio:.0f}"'
        tags[latex] = f'<img src="{source}" {box} style="vertical-align:middle">'
    return tags


def _punctuated(passage: Passage) -> Passage:
    """Qt may break a line after any image, so a formula takes in the punctuation after it."""
    spans = list(passage.spans)
    for place, (before, span) in enumerate(pairwise(passage.spans)):
        if before.is_formula and not span.is_formula and (marks := _PUNCTUATION.match(span.text)):
            spans[place] = before._replace(text=rf"{before.text} \text{{{marks[0]}}}")
            spans[place + 1] = span._replace(text=span.text[marks.end() :])
    return passage._replace(spans=tuple(spans))


def _markup(span: Span, images: Mapping[str, str]) -> str:
    if span.is_formula:
        return images.get(span.text, "…")
    return f"<b>{html.escape(span.text)}</b>" if span.is_bold else html.escape(span.text)


class Prose(QWidget):
    """Hidden while it has no text. Inline formulas are typeset on the worker."""

    def __init__(
        self, worker: Worker, text: RichText = RichText(), is_selectable: bool = True
    ) -> None:
        super().__init__()
        self._worker, self._is_selectable = worker, is_selectable
        self._marked: list[tuple[QLabel, Passage]] = []
        self._parts: list[QWidget] = []
        self._channel = Channel(worker, self)
        self._asked: object = None
        self._column = column(spacing=7)
        self.setLayout(self._column)
        self.text = RichText()
        self.set_text(text)

    def set_text(self, text: RichText) -> None:
        # Shown before it has a parent, it would flash up as a window.
        if not text or self.parentWidget() is not None:
            self.setVisible(bool(text))
        if text == self.text:
            return
        discard(*self._parts)
        self.text, self._marked, self._asked = text, [], None
        self._parts = list(map(self._part, text.passages))
        for part in self._parts:
            self._column.addWidget(part)
            part.show()
        self._fill({})
        self._typeset()

    def _part(self, passage: Passage) -> QWidget:
        if passage.is_displayed:
            formula = Formula(self._worker, "Formula", [passage.text])
            # A long formula shrinks, and does not push the text out of sight.
            formula.setMinimumWidth(1)
            return holder(row((QWidget(), 1), formula, (QWidget(), 1)))
        words = label(passage.text, wrap=True)
        if any(span.is_bold or span.is_formula for span in passage.spans):
            words.setTextFormat(Qt.TextFormat.RichText)
            words.setAccessibleName(passage.text)
            self._marked.append((words, _punctuated(passage)))
        if self._is_selectable:
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if not passage.marker:
            return words
        marker = label(passage.marker)
        marker.setAlignment(Qt.AlignmentFlag.AlignTop)
        return holder(row(marker, (words, 1), margins=(4, 0, 0, 0), spacing=6))

    def _fill(self, images: Mapping[str, str]) -> None:
        for words, passage in self._marked:
            words.setText("".join(_markup(span, images) for span in passage.spans))

    def _typeset(self) -> None:
        formulas = tuple(s.text for _, each in self._marked for s in each.spans if s.is_formula)
        size, middle = self.fontInfo().pixelSize(), self.fontMetrics().xHeight() / 4
        wanted = formulas, size * _INLINE_ENLARGEMENT, theme.look().ink, self.devicePixelRatioF()
        if formulas and self.isVisible() and wanted != self._asked:
            self._asked = wanted
            self._channel.request(partial(_image_tags, *wanted, middle), self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._typeset()

    def event(self, event: QEvent) -> bool:
        if event.type() in theme.RESTYLED and "text" in vars(self):
            self._typeset()
        return super().event(event)
