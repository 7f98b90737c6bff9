"""A lesson's prose: paragraphs, lists, bold and mathematics. Nothing else in it means anything."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.core.wording import one_line
from engine.files.stored import require

_DISPLAYED = re.compile(r"\$\$(.*?)\$\$", re.DOTALL)
# Marks must hug their words and stand clear of others, so that "$5 and $10" and 2**3 stay as typed.
_INLINE = r"(?<![\\$0-9A-Za-z])\$(?=\S)([^$]+)(?<=[^\s\\])\$(?!\d)"
_BOLD = r"(?<![*0-9A-Za-z])\*\*(?=[^\s*])(.+?)(?<=\S)\*\*(?!\d)"
_MARKED = re.compile(f"{_INLINE}|{_BOLD}")
_ITEM = re.compile(r"\s*(-|\d{1,2}\.) +(?=\S)")


class Span(NamedTuple):
    text: str
    is_bold: bool = False
    is_formula: bool = False


class Passage(NamedTuple):
    """A paragraph, a list's item behind its `marker`, or a formula on a line of its own."""

    spans: tuple[Span, ...]
    marker: str = ""
    is_displayed: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class RichText:
    passages: tuple[Passage, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.passages)

    def __add__(self, other: "RichText") -> "RichText":
        return RichText(self.passages + other.passages)

    def __str__(self) -> str:
        return "\n".join(f"{each.marker} {each.text}".strip() for each in self.passages)

    def pieces(self, *, formulas: bool) -> list[str]:
        """All the LaTeX, or else all the words."""
        spans = (span for passage in self.passages for span in passage.spans)
        return [span.text for span in spans if span.is_formula == formulas]

    def reworded(self, change: Callable[[str], str]) -> "RichText":
        """What `change` puts in is never read as marks."""

        def spans(passage: Passage) -> tuple[Span, ...]:
            return tuple(
                s if s.is_formula else s._replace(text=change(s.text)) for s in passage.spans
            )

        return RichText(tuple(each._replace(spans=spans(each)) for each in self.passages))


def as_typed(words: str) -> RichText:
    """One paragraph."""
    words = one_line(words)
    return RichText((Passage((Span(words),)),) if words else ())


def parse_text(source: str, has_marks: bool = True) -> RichText:
    """Without `has_marks`, as in version 1, there are only paragraphs and $$ formulas $$."""
    passages: list[Passage] = []
    for index, part in enumerate(_DISPLAYED.split(source)):
        require("$$" not in part, "A formula begins with $$ and does not end")
        for block in filter(str.strip, [part] if index % 2 else re.split(r"\n\s*\n", part)):
            if index % 2:
                latex = Span(one_line(block), is_formula=True)
                passages.append(Passage((latex,), is_displayed=True))
            else:
                passages += _paragraphs(block) if has_marks else as_typed(block).passages
    return RichText(tuple(passages))


def _paragraphs(block: str) -> Iterator[Passage]:
    """A list begins a block or follows a colon. Elsewhere, a line may start with "2." by chance."""
    items = [["", ""]]
    for line in block.splitlines():
        marker, words = items[-1]
        if (found := _ITEM.match(line)) and (marker or words.strip()[-1:] in ("", ":")):
            items.append([found[1].replace("-", "•"), line[found.end() :]])
        else:
            items[-1][1] += f" {line}"
    for marker, words in items:
        if words.strip():
            yield Passage(tuple(s for s in _spans(one_line(words)) if s.text), marker)


def _spans(words: str, is_bold: bool = False) -> Iterator[Span]:
    # Splitting gives words, then the two groups of each match, then words again.
    for index, piece in enumerate(_MARKED.split(words)):
        if index % 3 == 0:
            yield Span(piece.replace(r"\$", "$"), is_bold)
        elif piece and index % 3 == 1:
            yield Span(piece, is_bold, is_formula=True)
        elif piece:
            yield from _spans(piece, is_bold=True)
