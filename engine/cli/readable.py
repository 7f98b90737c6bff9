"""The report of `fit`, laid out for a terminal."""

import itertools
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from engine.cli.arguments import as_options
from engine.cli.console import printable
from engine.cli.report import Report
from engine.data.notices import Notice

_WIDTH = 100
# A title and its cells.
_Column = tuple[str, Sequence[float]]


def readable(report: Report, notices: Sequence[Notice]) -> str:
    sections = [_facts(report), _confusion(report), *_coefficients(report), _notices(notices)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _facts(report: Report) -> list[str]:
    skipped = f" ({report['skipped_rows']:,} left out)" if report["skipped_rows"] else ""
    shown = {
        n: v for n, v in report["settings"].items() if n in ("l2", "solver", "metric", "scale")
    }
    facts = {
        "Model": f"{report['model']} ({as_options(shown)})",
        "Rows": f"{report['rows']:,}{skipped}",
        "Features": ", ".join(report["features"]),
        "Label": report["label"],
        "Classes": ", ".join(f"{name} ({count:,})" for name, count in report["classes"].items()),
    }
    if "k" in report:
        facts["k"] = f"{report['k']:,}"
    for title, part in (("Training error", "train"), ("Test error", "test")):
        if rows := report[f"{part}_rows"]:
            error = report[f"{part}_error"]
            facts[title] = f"{error:.2%} ({round(error * rows):,} of {rows:,})"
    if "cv_error" in report:
        error = report["cv_error"]
        facts["CV error"] = "none: no class has two points" if error is None else f"{error:.2%}"
    if "log_likelihood" in report:
        facts["Log-likelihood"] = f"{report['log_likelihood']:.7g} nats"
    if "explained_ratio" in report:
        facts["Separation"] = ", ".join(f"{share:.2%}" for share in report["explained_ratio"])
    return [line for title, text in facts.items() for line in _wrapped(f"{title:16}", text)]


def _confusion(report: Report) -> list[str]:
    names, part = report["confusion_classes"], report["confusion_on"].replace("train", "training")
    title = f"Confusion on the {part} rows (true class down, predicted class across)"
    columns = zip(names, zip(*report["confusion"], strict=True), strict=True)
    return _table(title, names, list(columns), ",")


def _coefficients(report: Report) -> Iterator[list[str]]:
    terms, names = report.get("terms", []), report.get("fitted_classes", [])
    if plane := report.get("plane"):
        columns = _with_intercepts(["u", "v"], plane)
        yield _table("The plane", ["(intercept)", *report["features"]], columns)
    if "directions" in report:
        columns = [(str(number), row) for number, row in enumerate(report["directions"], 1)]
        yield _table("Fisher directions", terms, columns)
    if "intercept" in report:
        columns = _with_intercepts(names[1:], report)
        yield _table(f"Log-odds against {names[0]}", ["(intercept)", *terms], columns)
    if "thresholds" in report:
        title = "Coefficients, with logit P(y <= j) = threshold j - coef * x"
        yield _table(title, terms, [("coef", report["coef"][0])])
        cuts = [f"{below} | {above}" for below, above in itertools.pairwise(names)]
        yield _table("Thresholds", cuts, [("threshold", report["thresholds"])])
    if "binary_models" in report:
        columns = [
            (f"{m['positive']} vs {m['negative'] or 'the rest'}", [m["intercept"], *m["coef"]])
            for m in report["binary_models"]
        ]
        yield _table("Log-odds of each binary model", ["(intercept)", *terms], columns)


def _with_intercepts(names: Sequence[str], part: Report) -> list[_Column]:
    rows = zip(names, part["intercept"], part["coef"], strict=True)
    return [(name, [intercept, *weights]) for name, intercept, weights in rows]


def _notices(notices: Sequence[Notice]) -> list[str]:
    lines = []
    for notice in notices:
        changes = notice.remedy and notice.remedy.settings
        lines += _wrapped(
            "Note: ", notice.text + (f" Try {as_options(changes)}." if changes else "")
        )
    return lines


def _wrapped(lead: str, text: str) -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )


def _table(
    title: str, names: Sequence[str], columns: Sequence[_Column], style: str = ".6g"
) -> list[str]:
    """Columns that would make the lines too long go on in another block below."""
    margin = _aligned(["", *names], left=True)
    blocks = [margin]
    for name, values in columns:
        cells = _aligned([name, *(format(value, style) for value in values)], left=False)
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
