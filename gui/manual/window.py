"""The manual's window: a list of pages or of matches, beside the page."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSplitter, QWidget

from engine.core.wording import counted
from gui.manual.glossary import LESSON_SCHEME, step_at
from gui.manual.page_view import PageView
from gui.manual.pages import Section, read_pages, search
from gui.widgets.controls import column, described, holder, icon_button, row
from gui.widgets.text import label

_Key = QKeySequence.StandardKey


class ManualWindow(QWidget):
    """`lesson_asked` gives a bundled lesson's file, and a step counted from 0."""

    lesson_asked = Signal(Path, int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Separatrix Manual")
        self.pages, self.page = read_pages(), ""
        self._listed: list[Section] = []
        # Where the reader has been, as a page and a place in it.
        self._behind: list[tuple[str, int]] = []
        self._ahead: list[tuple[str, int]] = []
        self.view, self.note = PageView(), label(wrap=True, faint=True)
        self.query = QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=200)
        described(self.query, "Search", "Search all the pages and the glossary.")
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setAccessibleName("Pages")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.back = icon_button("arrow-left", "Back", lambda: self._step(self._behind, self._ahead))
        self.forward = icon_button(
            "arrow-right", "Forward", lambda: self._step(self._ahead, self._behind)
        )
        self._lay_out(parent)
        self.query.textChanged.connect(self._fill_list)
        self.query.returnPressed.connect(self._next_match)
        self.list.currentRowChanged.connect(self._choose)
        self.list.clicked.connect(lambda index: self._choose(index.row()))
        self.view.anchorClicked.connect(self.follow)
        for key, action in (
            (_Key.Find, self._start_search),
            (_Key.Back, self.back.click),
            (_Key.Forward, self.forward.click),
            (_Key.Cancel, self.close),
            (_Key.Close, self.close),
        ):
            QShortcut(key, self, action)
        self._fill_list()

    def _lay_out(self, parent: QWidget) -> None:
        line, parts = self.fontMetrics().height(), QSplitter(childrenCollapsible=False)
        top = row(self.back, self.forward, (self.query, 1), spacing=2)
        parts.addWidget(holder(column(top, self.note, (self.list, 1), spacing=6)))
        parts.addWidget(self.view)
        parts.setStretchFactor(1, 1)
        self.setLayout(row(parts, margins=8))
        self.resize(min(64 * line, parent.width()), min(44 * line, parent.height()))
        parts.setSizes([16 * line, self.width() - 16 * line])

    def open_at(self, page: str = "") -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        if page:
            self.query.clear()
        if page or not self.page:
            self.follow(QUrl(page or next(iter(self.pages), "")))
        self._start_search()

    def follow(self, link: QUrl) -> None:
        if link.scheme() == LESSON_SCHEME:
            self.hide()
            self.lesson_asked.emit(*step_at(link))
        elif link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif link.isRelative() and (page := link.path() or self.page) in self.pages:
            self._visit(page, link.fragment())
        else:
            self._say("That page is not in this copy of the manual.")

    def _say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    @property
    def _words(self) -> list[str]:
        return self.query.text().replace('"', " ").split()

    def _start_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _fill_list(self) -> None:
        pages, words = self.pages, self._words
        titles = [page.title for page in pages.values()]
        self._listed = search(pages.values(), words) if words else titles
        with QSignalBlocker(self.list):
            self.list.clear()
            for section in self._listed:
                text = section.heading
                if words:
                    text = " › ".join(dict.fromkeys((pages[section.page].title.heading, text)))
                    text += f"\n{section.excerpt(words)}"
                QListWidgetItem(text, self.list)
        self.list.setAlternatingRowColors(bool(words))
        self._say(f"Found in {counted(len(self._listed), 'section')}." if words else "")
        self.view.mark(words)
        self._show_position()

    def _next_match(self) -> None:
        if self._words and self._listed:
            self.list.setCurrentRow((self.list.currentRow() + 1) % len(self._listed))

    def _choose(self, index: int) -> None:
        if index >= 0:
            section = self._listed[index]
            self._visit(section.page, section.anchor)
            self.view.reveal_mark(self.view.place_of(section.anchor))

    def _visit(self, page: str, anchor: str) -> None:
        before = self.page, self.view.place
        self._show(page)
        self.view.scroll_to(self.view.place_of(anchor))
        if before[0] and before != (page, self.view.place):
            self._behind.append(before)
            self._ahead.clear()
        self._show_position()

    def _step(self, source: list[tuple[str, int]], other: list[tuple[str, int]]) -> None:
        other.append((self.page, self.view.place))
        page, place = source.pop()
        self._show(page)
        self.view.scroll_to(place)
        self._show_position()

    def _show(self, page: str) -> None:
        self.page = page
        self.view.show_page(self.pages[page].markdown)

    def _show_position(self) -> None:
        self.back.setEnabled(bool(self._behind))
        self.forward.setEnabled(bool(self._ahead))
        if self.page and not self._words:
            self._say("")
            with QSignalBlocker(self.list):
                self.list.setCurrentRow(list(self.pages).index(self.page))
