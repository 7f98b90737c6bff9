"""The manual's pages, cut into sections at their headings, and searching them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QTextBlock, QTextDocument

from engine.core.caching import cached_property
from engine.core.wording import one_line
from gui.manual.glossary import GLOSSARY, with_lesson_links
from resources import MANUAL

_FIRST = (
    *("using", "data", "inspectors", "training", "model-inspectors", "validation", "lessons"),
    *("glossary", "algorithms", "linear-models", "flexible-models", "own-classifier", "tables"),
    *("figures", "writing-lessons", "lesson-reference", "command-line", "fit-report"),
    *("file-formats", "model-files"),
)
_FOR_DEVELOPERS = ("performance", "architecture", "regions", "bundles")
_EXCERPT = 90
_Feature = QTextDocument.MarkdownFeature


class Section(NamedTuple):
    """`anchor` is the name that links give its heading."""

    page: str
    anchor: str
    heading: str
    text: str

    def excerpt(self, words: list[str]) -> str:
        """Some whole words from around the first match."""
        first = min(
            (m.start() for word in words if (m := _finder(word).search(self.text))), default=0
        )
        start = self.text.rfind(" ", 0, max(0, first - _EXCERPT // 3)) + 1
        end = self.text.find(" ", start + _EXCERPT)
        return "…" * bool(start) + (self.text[start:] if end < 0 else f"{self.text[start:end]}…")


class Page:
    """Only its `title` is parsed at once: all of every page would stall the window."""

    def __init__(self, path: Path) -> None:
        self._name, self._source = path.name, path.read_text("utf-8")
        self.title = next(_sections(self._name, self._source.partition("\n")[0]))

    @cached_property
    def markdown(self) -> str:
        return with_lesson_links(self._source) if self._name == GLOSSARY else self._source

    @cached_property
    def sections(self) -> list[Section]:
        return list(_sections(self._name, self._source))


def read_pages() -> dict[str, Page]:
    """By file name, in reading order."""

    def place(path: Path) -> tuple[int, str]:
        order = (*_FIRST, "", *_FOR_DEVELOPERS)
        return order.index(path.stem if path.stem in order else ""), path.stem

    return {path.name: Page(path) for path in sorted(MANUAL.glob("*.md"), key=place)}


def parse(markdown: str, document: QTextDocument) -> None:
    document.setMarkdown(markdown, _Feature.MarkdownDialectGitHub | _Feature.MarkdownNoHTML)


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def headings_of(document: QTextDocument) -> dict[str, QTextBlock]:
    """By their anchors, which are made as GitHub makes them."""
    headings, seen = {}, Counter[str]()
    for block in blocks_of(document):
        if block.blockFormat().headingLevel():
            name = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            headings[f"{name}-{seen[name]}" if seen[name] else name] = block
            seen[name] += 1
    return headings


def _sections(page: str, markdown: str) -> Iterator[Section]:
    parse(markdown, document := QTextDocument())
    whole, headings = document.toPlainText().replace("\ufffc", " "), headings_of(document)
    ends = [*(block.position() for block in headings.values()), len(whole)][1:]
    for (anchor, block), end in zip(headings.items(), ends, strict=True):
        text = whole[block.position() + block.length() : end]
        yield Section(page, anchor, block.text(), one_line(text))


def pattern_of(word: str) -> str:
    """Matches at the start of a word: "roc" is not found in "process", nor "k" in "kernel"."""
    return r"(?<!\w)" * word[0].isalnum() + re.escape(word) + r"(?!\w)" * (len(word) == 1)


def _finder(word: str) -> re.Pattern[str]:
    return re.compile(pattern_of(word), re.IGNORECASE)


def search(pages: Iterable[Page], words: list[str]) -> list[Section]:
    """The sections with all the words: first by their headings, and then in reading order."""
    finders, phrase = [_finder(word) for word in words], " ".join(words).casefold()

    def rank(section: Section) -> tuple[bool, int, bool]:
        in_heading = sum(bool(finder.search(section.heading)) for finder in finders)
        is_apart = phrase not in section.text.casefold() and in_heading < len(words)
        return section.heading.casefold() != phrase, -in_heading, is_apart

    sections = (section for page in pages for section in page.sections)
    found = (s for s in sections if all(f.search(f"{s.heading} {s.text}") for f in finders))
    return sorted(found, key=rank)
