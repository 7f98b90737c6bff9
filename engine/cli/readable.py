"""The report of `fit`, laid out for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence

from engine.cli.arguments import as_options
from engine.cli.report import Report
from engine.core.wording import printable, rounded_percent
from engine.data.blanks import FILL
from engine.data.notices import Notice
from engine.insight.reports.findings import Findings, NumberTable
from engine.settings.settings import Settings

_WIDTH = 100


def readable(report: Report, found: Findings, notices: Sequence[Notice]) -> str:
    tables = map(_table, found.tables)
    sections = [_facts(report, found), _confusion(report), *tables, _notices(notices)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _facts(report: Report, found: Findings) -> list[str]:
    skipped = f" ({report['skipped_rows']:,} left out)" if report["skipped_rows"] else ""
    settings = Settings(**report["settings"])
    shown = {
        each.name: settings[each]
        for each in (*settings.family.settings, Settings.scale)
        if settings.applies(each.name)
        and not each.titled(settings[each])
        and (each not in settings.family.more_settings or settings[each] != each.default)
    }
    facts = {
        "Model": f"{report['model']} ({as_options(shown)})",
        "Rows": f"{report['rows']:,}{skipped}",
        "Features": ", ".join(report["features"]),
        "Label": report["label"],
        "Classes": ", ".join(f"{name} ({count:,})" for name, count in report["classes"].items()),
    }
    for title, part in (("Training error", "train"), ("Test error", "test")):
        if rows := report[f"{part}_rows"]:
            error = report[f"{part}_error"]
            facts[title] = f"{rounded_percent(error, 2)} ({round(error * rows):,} of {rows:,})"
    facts["Baseline error"] = (
        rounded_percent(report["baseline_error"], 2)
        + f" (always answering {report['baseline_class']}"
        + ", on the test rows" * (report["confusion_on"] == "test")
        + ")"
    )
    if "cv_error" in report:
        error = report["cv_error"]
        facts["CV error"] = (
            "none: no class has two points" if error is None else rounded_percent(error, 2)
        )
        if error is not None and settings.folds != Settings.folds.default:
            facts["CV error"] += f" ({report['cv_folds']:,} folds)"
    if "log_likelihood" in report:
        facts["Log-likelihood"] = f"{report['log_likelihood']:.7g} nats"
    facts |= found.lines
    return [line for title, text in facts.items() for line in _wrapped(f"{title:15} ", text)]


def _confusion(report: Report) -> list[str]:
    names, part = report["confusion_classes"], report["confusion_on"].replace("train", "training")
    title = f"Confusion on the {part} rows (true class down, predicted class across)"
    columns = zip(names, zip(*report["confusion"], strict=True), strict=True)
    return _table(NumberTable(title, names, list(columns)), ",")


def _notices(notices: Sequence[Notice]) -> list[str]:
    lines = []
    for notice in notices:
        changes = notice.remedy and notice.remedy.settings
        advice = "--missing fill" if notice.remedy is FILL else changes and as_options(changes)
        lines += _wrapped("Note: ", notice.text + (f" Try {advice}." if advice else ""))
    return lines


def _wrapped(lead: str, text: str) -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )


def _table(table: NumberTable, style: str = ".6g") -> list[str]:
    """Columns that would make the lines too long go on in another block below."""
    title, names, columns = table
    margin = _aligned(["", *names], left=True)
    blocks = [margin]
    for name, values in columns:
        texts = (value if isinstance(value, str) else format(value, style) for value in values)
        cells = _aligned([name, *texts], left=False)
        if blocks[-1] is not margin and _length(blocks[-1][0] + cells[0]) > _WIDTH:
            blocks.append(margin)
        blocks[-1] = [line + cell for line, cell in zip(blocks[-1], cells, strict=True)]
    return [printable(title), *(line for block in blocks for line in block)]


def _aligned(texts: Sequence[str], left: bool) -> list[str]:
    cells = [printable(text) for text in texts]
    width = max(map(_length, cells))
    gaps = [" " * (width - _length(cell)) for cell in cells]
    return ["  " + (c + gap if left else gap + c) for c, gap in zip(cells, gaps, strict=True)]


def _length(text: str) -> int:
    """In terminal cells: Chinese characters take two, and combining accents none."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text
    )
