"""A student's work as one web page, which has no scripts and refers to no other file."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from html import escape
from pathlib import Path
from typing import NamedTuple

from engine import __version__
from engine.charts.chart import Chart
from engine.charts.export import FigureOptions, render_png
from engine.core.atomic import atomic_write
from engine.core.jobs import checkpoint, one_round
from engine.lessons.lesson import LessonStep, Task
from engine.lessons.questions import ChoiceQuestion, StepQuestion
from engine.lessons.text import Passage, RichText, Span
from engine.lessons.work import StepResult, StepState, Try
from engine.lessons.work_file import LessonWork

_CANVAS = FigureOptions(6, 4.5, 150, 11, trim=True)
_CHART = FigureOptions(3.7, 2.9, 190, 9)
_LONE_CHART = FigureOptions(6, 3.6, 150, 10)
_GRID = FigureOptions(8, 6, 150, 10)
_MOST_CHARTS_APART = 4
_FORMULA_PIXELS = 16
_VIEW_BOX = re.compile(r'viewBox="([^"]+)"')
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2026; background: white;
  max-width: 46em; margin: 0 auto; padding: 1em; overflow-wrap: anywhere }
h1 { font-size: 1.6em; line-height: 1.2; margin: .3em 0 }
h2 { font-size: 1.25em; margin: 1.6em 0 .4em; padding-top: .6em; border-top: 1px solid #c9ced6 }
h3 { font-size: .8em; letter-spacing: .05em; text-transform: uppercase; margin: 0 }
h2, h3 { break-after: avoid }
p, ol, ul { margin: .5em 0 }
img { max-width: 100% }
table { border-collapse: collapse; width: 100%; margin: 1em 0 }
td, th { text-align: left; vertical-align: top; padding: .3em .6em .3em 0;
  border-bottom: 1px solid #dfe3e8 }
figure { margin: 1em 0; text-align: center; break-inside: avoid }
figcaption, h3, .faint { color: #565e6b }
figcaption, .faint { font-size: .9em }
.name { font-size: 1.25em; font-weight: bold; margin: 0 }
.item { margin: .2em 0 .2em 1.4em; text-indent: -1em }
.formula { text-align: center }
.card { border-left: 3px solid #3d6fd1; background: #f3f6fc; padding: .6em .9em; margin: 1em 0 }
.written { white-space: pre-wrap; background: white; border: 1px solid #c9ced6; padding: .6em }
.right { color: #00694d } .wrong { color: #9a4b00 }
@page { margin: 18mm }
@media print { body { font-size: 10.5pt; max-width: none; padding: 0 }
  .card { background: none; break-inside: avoid } }
"""


class Pictures(NamedTuple):
    """A step's canvas, and the charts of the open tab. `model` is the model in a few words."""

    canvas: Sequence[Chart]
    model: str
    tab: str = ""
    charts: Sequence[Chart] = ()


PicturesOf = Callable[[LessonStep, StepResult, StepState], Pictures]
# From LaTeX and a size in pixels to SVG.
Typeset = Callable[[str, float], str]


def export_report(work: LessonWork, path: Path, pictures_of: PicturesOf, typeset: Typeset) -> None:
    page = "\n".join(_Report(work, pictures_of, typeset).lines())
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))


def _tag(name: str, markup: str, style: str = "") -> str:
    return f'<{name} class="{style}">{markup}</{name}>' if style else f"<{name}>{markup}</{name}>"


def _image(content: bytes, kind: str, words: str, more: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<img alt="{escape(words)}" {more} src="{source}">'


def _figure(groups: Sequence[Sequence[Chart]], options: FigureOptions, caption: str) -> str:
    """An image for each group of charts. They stand side by side where there is room."""
    images = ""
    for charts in groups:
        png = render_png(charts, options)
        # A PNG's header has its width, which trimming changes.
        width = int.from_bytes(png[16:20]) * 90 / options.dpi
        images += _image(png, "png", caption, f'width="{width:.0f}"')
    return _tag("figure", images + _tag("figcaption", escape(caption)))


class _Report:
    """Every word from a lesson or a student goes through `escape`."""

    def __init__(self, work: LessonWork, pictures_of: PicturesOf, typeset: Typeset) -> None:
        self._work, self._pictures_of, self._typeset = work, pictures_of, typeset

    def lines(self) -> Iterator[str]:
        work, lesson = self._work, self._work.lesson
        pairs = list(zip(lesson.steps, work.works, strict=True))
        yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        yield _tag("title", escape(f"{lesson.title}: {work.student}"))
        yield f"{_tag('style', _STYLE)}\n</head>\n<body>"
        yield _tag("h1", escape(lesson.title))
        yield _tag("p", _tag("bdi", escape(work.student)), "name")
        yield _tag("p", f"{datetime.now():%Y-%m-%d %H:%M} · Separatrix {__version__}", "faint")
        yield _tag("p", lesson.score([each.result for each in work.works]).replace("\n", "<br>"))
        yield "<table>\n<tr><th>Step</th><th>Result</th></tr>"
        for number, (step, own) in enumerate(pairs, 1):
            cells = f"{number}. {step.title}", step.summary(own.result)
            yield _tag("tr", "".join(_tag("td", escape(cell)) for cell in cells))
        yield "</table>"
        for index, (step, own) in enumerate(pairs):
            with one_round("Drawing the steps", index, len(pairs)):
                yield _tag("h2", escape(f"{index + 1}. {step.title}"))
                yield from self._step(step, own.result, own.state)
        if lesson.recap:
            yield _tag("h2", "Recap") + self._text(lesson.recap)
        for credit in lesson.credits(*lesson.steps):
            yield _tag("p", escape(credit), "faint")
        yield "</body>\n</html>\n"

    def _step(self, step: LessonStep, result: StepResult, left: StepState | None) -> Iterator[str]:
        yield self._text(step.text)
        cards = [self._question(step.question, result)] if step.question else []
        cards += [self._task(step.task, result)] if step.task else []
        for card in cards if step.asks_first else cards[::-1]:
            yield _tag("div", "\n".join(card), "card")
        shown = self._pictures_of(step, result, left or step.first_state(result))
        when = "as it was left" if left else "as the lesson sets it up"
        yield _figure([shown.canvas], _CANVAS, f"The canvas, {when}. {shown.model}.")
        charts, caption = shown.charts, f"The open tab: {shown.tab}"
        if len(charts) > _MOST_CHARTS_APART:
            yield _figure([charts], _GRID, caption)
        elif charts:
            yield _figure([[c] for c in charts], _CHART if charts[1:] else _LONE_CHART, caption)

    def _question(self, question: StepQuestion, result: StepResult) -> Iterator[str]:
        yield _tag("h3", "Question") + self._text(question.text)
        if not question.is_marked:
            given = [str(each.answer) for each in result.tries]
            written = result.written.strip() or "".join(given[-1:])
            if given and given[0] != written:
                yield _tag("p", "<b>First answer:</b>") + _tag("p", escape(given[0]), "written")
                yield _tag("p", "<b>Final answer:</b>")
            yield _tag("p", escape(written), "written") if written else "<p>Not answered.</p>"
            return
        if isinstance(question, ChoiceQuestion):
            choices = (_tag("li", self._line(choice.text)) for choice in question.choices)
            yield _tag("ul", "".join(choices), "faint")
        for number, attempt in enumerate(result.tries, 1):
            yield self._try(question, number, attempt)
        if not result.tries:
            yield "<p>Not answered.</p>"

    def _try(self, question: StepQuestion, number: int, attempt: Try) -> str:
        answer = self._line(question.worded(attempt.answer))
        if attempt.was_shown:
            return _tag("p", f"<b>Shown by Show Answer:</b> {answer}")
        verdict = {
            True: _tag("b", "✓&nbsp;Right", "right"),
            False: _tag("b", "✗&nbsp;Not&nbsp;right", "wrong"),
            None: "(not marked yet)",
        }[attempt.is_right]
        name = "First try" if number == 1 else f"Try {number}"
        return _tag("p", f"<b>{name}:</b> {answer} {verdict}")

    def _task(self, task: Task, result: StepResult) -> Iterator[str]:
        yield _tag("h3", "Task") + self._text(task.text)
        if not result.was_done:
            yield _tag("p", _tag("b", "Not done.", "wrong"))
            return
        if result.was_helped:
            yield _tag("p", _tag("b", "Done with Show Me.", "wrong"))
        else:
            yield _tag("p", _tag("b", "✓ Done without Show Me.", "right"))
        yield from (_tag("p", escape(line)) for line in result.outcome.splitlines())
        if not result.holds:
            yield _tag("p", "The canvas was changed afterwards.", "faint")

    def _text(self, text: RichText) -> str:
        return "\n".join(map(self._passage, text.passages))

    def _line(self, text: RichText) -> str:
        return " ".join("".join(map(self._span, each.spans)) for each in text.passages)

    def _passage(self, passage: Passage) -> str:
        words = "".join(self._span(span, passage.is_displayed) for span in passage.spans)
        if passage.marker:
            return _tag("p", f"{passage.marker} {words}", "item")
        return _tag("p", words, "formula" * passage.is_displayed)

    def _span(self, span: Span, is_displayed: bool = False) -> str:
        if not span.is_formula:
            return _tag("b", escape(span.text)) if span.is_bold else escape(span.text)
        checkpoint()
        # As an image, an SVG can neither run a script nor clash with another's names.
        svg = self._typeset(r"\textstyle " * (not is_displayed) + span.text, _FORMULA_PIXELS)
        box = _VIEW_BOX.search(svg)
        assert box is not None
        _, top, width, height = (float(each) * 1.1 / _FORMULA_PIXELS for each in box[1].split())
        style = f'style="width:{width:.2f}em;vertical-align:{-top - height:.2f}em"'
        return _image(svg.encode(), "svg+xml", span.text, style)
