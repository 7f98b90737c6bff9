"""One page of the manual, set in the theme's colours."""

from PySide6.QtCore import QEvent, QPoint, QRegularExpression, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from gui.core import theme
from gui.manual.pages import blocks_of, headings_of, parse, pattern_of
from gui.widgets.pace import Paced
from resources import MANUAL

_MARGIN = 18
_Option = QRegularExpression.PatternOption


class PageView(QTextBrowser):
    """Follows no link itself, and loads nothing but the manual's own pictures."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.document().setUndoRedoEnabled(False)
        self._markdown, self._words, self._typeset_width = "", list[str](), 0
        self._restyling = Paced(self, self._restyle, 100)

    def show_page(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown = markdown
            self._typeset()

    @property
    def place(self) -> int:
        """The position in the text of what is at the top."""
        return self.cursorForPosition(QPoint(_MARGIN, 4)).block().position()

    def scroll_to(self, place: int) -> None:
        block = self.document().findBlock(place)
        top = self.document().documentLayout().blockBoundingRect(block).top()
        self.setTextCursor(QTextCursor(block))
        self.verticalScrollBar().setValue(round(top) - 4 if place else 0)

    def place_of(self, anchor: str) -> int:
        heading = headings_of(self.document()).get(anchor)
        return heading.position() if heading else 0

    def mark(self, words: list[str]) -> None:
        self._words, marks = words, []
        for word in words:
            options = _Option.CaseInsensitiveOption | _Option.UseUnicodePropertiesOption
            pattern, found = QRegularExpression(pattern_of(word), options), QTextCursor()
            while not (found := self.document().find(pattern, found)).isNull():
                marks.append(_marked(found))
        self.setExtraSelections(marks)

    def reveal_mark(self, place: int) -> None:
        """In a long section, the first marked word may be far below the heading."""
        cursors = (QTextCursor(mark.cursor) for mark in self.extraSelections())
        later = [cursor for cursor in cursors if cursor.position() >= place]
        if later and self.cursorRect(first := min(later)).bottom() > self.viewport().height():
            self.scroll_to(first.position())

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """At the size that it is shown in, as Qt's own scaling would leave it jagged."""
        url, ratio = QUrl(name), self.devicePixelRatioF()
        is_ours = url.isRelative() and not url.host()
        picture = QImage(str(MANUAL / url.path())) if is_ours else QImage()
        if not picture.isNull():
            room = self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width() - 6
            width = round(min(picture.width(), room) * ratio)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
        return picture

    def _typeset(self) -> None:
        document, self._typeset_width = self.document(), self.width()
        self.setExtraSelections([])
        document.clear()
        parse(self._markdown, document)
        document.setDocumentMargin(_MARGIN)
        edit = QTextCursor(document)
        edit.beginEditBlock()
        for block in blocks_of(document):
            self._style_block(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._style_table(frame)
        edit.endEditBlock()
        # Asking for its size lays all of it out, which Qt would otherwise do bit by bit.
        document.size()
        self.mark(self._words)

    def _style_block(self, block: QTextBlock) -> None:
        cursor, style, line = QTextCursor(block), block.blockFormat(), self.fontMetrics().height()
        if is_code := style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            style.setBackground(self.palette().alternateBase())
            style.setNonBreakableLines(False)
        elif style.headingLevel():
            style.setTopMargin(1.2 * line)
            style.setBottomMargin(0.4 * line)
        cursor.setBlockFormat(style)
        for run in block.textFormats():
            letters = QTextCharFormat(run.format)
            if letters.isAnchor():
                letters.setForeground(self.palette().link())
                if QUrl(letters.anchorHref()).host():
                    letters.setToolTip(f"Opens {letters.anchorHref()} in your web browser")
            if letters.fontFixedPitch() or is_code:
                fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
                letters.setFontFamilies(fixed.families())
                letters.setFontPointSize(0.95 * self.font().pointSizeF())
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(letters)

    def _style_table(self, table: QTextTable) -> None:
        style = table.format()
        style.setBorderCollapse(True)
        style.setBorder(1)
        style.setBorderBrush(self.palette().mid())
        style.setCellPadding(5)
        style.setCellSpacing(0)
        style.setTopMargin(8)
        style.setBottomMargin(8)
        table.setFormat(style)
        for column in range(table.columns()):
            header = table.cellAt(0, column).format()
            header.setBackground(self.palette().alternateBase())
            table.cellAt(0, column).setFormat(header)

    def _restyle(self) -> None:
        place = self.place
        self._typeset()
        self.scroll_to(place)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.RESTYLED and "_restyling" in vars(self):
            self._restyling.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Typesetting hides and shows the scroll bar, which also comes here."""
        super().resizeEvent(event)
        if "![" in self._markdown and self.width() != self._typeset_width:
            self._restyling.start()


def _marked(cursor: QTextCursor) -> QTextEdit.ExtraSelection:
    mark, style = QTextEdit.ExtraSelection(), QTextCharFormat()
    style.setBackground(QColor("#ffe066"))
    style.setForeground(QColor("#000000"))
    mark.cursor, mark.format = cursor, style
    return mark
