"""However a table was saved or typed, it reads as the clean one does."""

import csv
import io
import random

import numpy as np
import pytest

from engine.core.errors import InputError
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import preview_table, read_table, read_text

POINTS = [[1.5, 2.5], [2.5, -3.5], [3.25, 1.5], [4.5, 0.5]]
CLEAN = "width,height,kind\n1.5,2.5,a\n2.5,-3.5,b\n3.25,1.5,a\n4.5,0.5,b\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)


def names_of_rows(data):
    return [data.class_names[label] for label in data.labels]


def each_line(template, text=CLEAN, separator=","):
    cells = (line.split(",") for line in text.splitlines())
    return "".join(
        template.format(*row, n=n, row=separator.join(row)) + "\n" for n, row in enumerate(cells)
    )


FORMS = {
    "clean": CLEAN,
    "no last line break": CLEAN.rstrip(),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line breaks": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("3.25\t", "3.25\t\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line('"{}","{}","{}"').replace(".", ","),
    "single quotes": each_line("{},{},'{}'"),
    "single quotes in the header": "'width' 'height' 'kind'\n" + BODY.replace(",", " "),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "aligned": each_line("{:>9}{:>9}{:>9}"),
    "markdown": each_line("| {} | {} | {} |").replace("\n", "\n|---|---|---|\n", 1),
    "numpy": "# " + CLEAN.replace(",", " ").replace("3.25", "3.250000000000000000e+00"),
    "pandas index": each_line("{n},{row}").removeprefix("0"),
    "r row names": each_line('"{n}" {} {} "{}"').removeprefix('"0" '),
    "r row names after resampling": each_line('"{n}.1",{row}').replace("0.1", "", 1),
    "id column": each_line("{n}7,{row}").replace("07", "SampleID", 1),
    "label first": each_line("{2},{0},{1}"),
    "label in the middle": each_line("{0},{2},{1}"),
    "trailing separators": each_line("{row},,"),
    "empty first column": each_line(",{row}"),
    "title": "Field survey\n\n" + CLEAN,
    "padded title": "Field survey,,\n,,\n" + CLEAN,
    "title with commas": "Survey, spring, north\n" + CLEAN,
    "title with a year": "Survey, spring, 2020\n\n" + CLEAN,
    "details above": "Samples,4\nSite,12\n\n" + CLEAN,
    "comments": "# one, two, three\n" + HEADER + ROWS[0] + "# more\n" + "".join(ROWS[1:]),
    "units": HEADER + "cm,(kg),\n" + BODY,
    "dashes for units": HEADER + "-,-,\n" + BODY,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "repeated header": HEADER + "".join(ROWS[:2]) + HEADER + "".join(ROWS[2:]),
    "total": CLEAN + "11.75,1,Total\n",
    "summary": CLEAN + "2.9,0.3,Mean\n1.26,2.63,SD\n4.5,2.5,Max\n",
    "note below": CLEAN + "\nMeasured by the class\n",
    "typeset minus": CLEAN.replace("-", "−"),
    "padded labels": CLEAN.replace("1.5,a", "1.5, a\xa0"),
    "orange": (HEADER + "c,c,d\n,,class\n" + BODY).replace(",", "\t"),
    "arff": "% note\n@RELATION r\n@attribute width real\n@attribute 'height' numeric\n"
    "@attribute kind {a, b} % two\n@data\n1.5,2.5,'a' % first\n{0 2.5, 1 -3.5, 2 b}\n"
    + "".join(ROWS[2:]),
}


@pytest.mark.parametrize("form", FORMS)
def test_reads_as_the_clean_table(form, tmp_path):
    path = tmp_path / "table.any"
    path.write_bytes(FORMS[form].encode())
    table = read_table(path)
    assert table.data.points.tolist() == POINTS
    assert names_of_rows(table.data) == ["a", "b", "a", "b"]
    assert (table.data.features, table.data.label_name) == (("width", "height"), "kind")
    assert (table.skipped_rows, table.needs_review) == (0, False)
    preview = preview_table(path)
    assert (preview.features, preview.label) == (("width", "height"), "kind")
    assert (preview.classes, preview.problem) == (("a", "b"), None)


@pytest.mark.parametrize(
    "text",
    [
        *(above + BODY for above in ("", "My data\n", "# a comment\n", "?,?,c\n")),
        "# Created by Octave\n# type: matrix\n# columns: 3\n" + BODY.replace(",", " "),
    ],
)
def test_without_a_header_the_first_row_is_data(text):
    data = read_text(text).data
    assert data.points.tolist() == POINTS
    assert data.features == ("column 1", "column 2")


def test_a_printed_data_frame_keeps_names_with_spaces():
    data = read_text(
        "   leaf length  leaf width  species\n"
        "0          5.1         3.5      oak\n"
        "1          4.9         3.0      ash\n"
    ).data
    assert data.features == ("leaf length", "leaf width")
    assert data.points.tolist() == [[5.1, 3.5], [4.9, 3.0]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *((".5", 0.5), ("5.", 5), ("+2", 2), ("1E-3", 0.001), ("007", 7), ("12%", 0.12)),
        *(("$1,234.50", 1234.5), ("(3.5)", -3.5), ("1 234.5", 1234.5), ("1,234", 1234)),
    ],
)
def test_numbers_as_spreadsheets_show_them(cell, value):
    assert read_text(f'{CLEAN}"{cell}",1,a\n').data.points[-1, 0] == value


def test_quotes_may_be_doubled_or_escaped():
    for cell in ('"say ""hi"", twice"', r'"say \"hi\", twice"'):
        assert read_text(f"{CLEAN}1,2,{cell}\n").data.class_names[-1] == 'say "hi", twice'


def random_table(rng):
    """The text of a table in a random dress, with its features, points and labels."""
    count, width = rng.randint(12, 60), rng.randint(1, 5)
    features = rng.sample(["mass", "höhe", "leaf width", "pH", "长度", "x<y & z"], width)
    classes = rng.sample(["No", "None", "007", "a b", "é", "x;y", 'say "hi"', "p,q"], 3)
    points = [[round(rng.gauss(0, 500), 2) for _ in features] for _ in range(count)]
    labels = [rng.choice(classes) for _ in points]
    separator, place = rng.choice(",;\t|"), rng.randint(0, width)
    mark = rng.choice(".,")
    rows = [[*features], *([f"{v:.2f}".replace(".", mark) for v in point] for point in points)]
    for row, label in zip(rows, ["class", *labels], strict=True):
        row.insert(place, label)
    if heading := rng.choice([None, "id", "row"]):
        rows = [[str(number or heading), *row] for number, row in enumerate(rows)]
    for _ in range(rng.randint(0, 3)):
        rows.insert(rng.randint(1, len(rows)), rng.choice([[], [""] * len(rows[0])]))
    rows = rng.choice([[], [["Results of the trial"], []], [["# exported"]]]) + rows
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    return rng.choice(["", "\ufeff"]) + text.getvalue(), features, points, labels


def test_random_tables_read_back_exactly():
    for seed in range(200):
        text, features, points, labels = random_table(random.Random(seed))
        table = read_text(text)
        assert list(table.data.features) == features, seed
        assert table.data.points.tolist() == points, seed
        assert names_of_rows(table.data) == labels, seed
        assert table.skipped_rows == 0, seed


def test_damaged_tables_are_read_or_refused_but_never_crash():
    read = 0
    for seed in range(300):
        rng = random.Random(seed)
        text = list(rng.choice([*FORMS.values()]))
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.randint(0, 6)] = rng.choice(",;\t\n\r \"'#\0{}@e-.1")
        options = TableOptions(header=rng.choice([None, None, True, False]))
        try:
            data = read_text("".join(text), options).data
        except InputError:
            continue
        read += 1
        assert len(data) > 0
        assert np.isfinite(data.points).all()
    assert read > 100


def test_a_long_table_is_exact_across_batches():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(12_000, 2)) * 10.0 ** rng.integers(-20, 20, (12_000, 2))
    labels = rng.choice(["one", "two\nlines"], len(points)).tolist()
    rows = [
        [*map(repr, point), label] for point, label in zip(points.tolist(), labels, strict=True)
    ]
    damaged = list(range(100, len(rows), 997))
    for row in damaged:
        rows[row][1] = "lost"
    text = io.StringIO()
    csv.writer(text).writerows([["a", "b", "class"], *rows])
    table = read_text(text.getvalue())
    assert np.array_equal(table.data.points, np.delete(points, damaged, axis=0))
    assert names_of_rows(table.data) == np.delete(labels, damaged).tolist()
    assert table.skipped_rows == len(damaged)
