"""The reader's guesses, notices, options, refusals and limits."""

import gzip
import io
import json
import pickle
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, suppress

import numpy as np
import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.core.limits import MAX_FILE_BYTES, MAX_ROWS
from engine.core.wording import without_flags
from engine.data.dataset import empty_dataset
from engine.data.encoding import Encoding
from engine.data.spellings import spelling_notices
from engine.files.tables.cases import read_cases
from engine.files.tables.matching import pasted_rows
from engine.files.tables.options import OptionError, TableOptions
from engine.files.tables.reading import preview_table, read_table, read_text

TABLE = "x,y,class\n1.5,2,a\n2.5,3,b\n3.5,4,a\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def with_labels(*labels):
    return "x,class\n" + "".join(f"{row}.5,{label}\n" for row, label in enumerate(labels))


def notice(table, kind):
    return next(found.text for found in table.notices if found.kind == kind)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["No", "None", " null "], ("No", "None", "null")),
        (["007", "7", "10"], ("007", "7", "10")),
        (["10", "9", "-1"], ("-1", "9", "10")),
        (["1.0", "1", "2.000000e+00"], ("1", "2")),
        (["b", "C", "a"], ("a", "b", "C")),
        (["big cat", "big\xa0cat", "é", "e\u0301"], ("big cat", "é")),
    ],
)
def test_labels_stay_as_typed_and_are_ordered(labels, classes):
    assert read_text(with_labels(*labels)).data.class_names == classes


def test_a_label_that_is_mostly_none_is_still_the_label():
    rows = (f"{n}.5,{n % 3},{'None' if n % 4 else 'Apnea'}\n" for n in range(40))
    table = read_text("hours,stress,disorder\n" + "".join(rows))
    assert table.data.class_names == ("Apnea", "None")
    assert not table.needs_review


def test_na_is_a_missing_label_unless_it_is_listed_as_a_class():
    text = with_labels("EU", "NA", "EU")
    assert 'line 3 has "NA" for its label' in notice(read_text(text), "rows-skipped")
    assert 'To keep rows labelled "NA"' in without_flags(notice(read_text(text), "rows-skipped"))
    assert "--classes" in notice(read_text(text), "rows-skipped")
    assert read_text(text, TableOptions(keep_markers=True)).data.class_names == ("EU", "NA")
    assert read_text(text, TableOptions(classes=("NA", "EU"))).data.counts.tolist() == [1, 2]


def test_similar_classes_stay_apart_until_merged():
    data = read_text(with_labels("yes", "Yes", "Yes", "no", "NO", "no", "maybe")).data
    (found,) = spelling_notices(data)
    assert len(data.classes) == 5
    assert "“Yes” and “yes”" in found.text
    merged, undo = found.remedy.edit.apply(data)
    assert merged.class_names == ("maybe", "no", "Yes")
    assert merged.labels.tolist() == [2, 2, 2, 1, 1, 1, 0]
    assert spelling_notices(merged) == ()
    restored, _ = undo.apply(merged)
    assert (restored.classes, restored.labels.tolist()) == (data.classes, data.labels.tolist())


def test_everything_left_out_is_counted_and_located():
    table = read_text(
        "Trial\nid,x,note,y,class\n1,abc,p,def,a\n2,1.5,,2,a\n3,,q,2,b\n4,2.5,r,3,b\n"
        "5,1,s,1,\n6,3.5,t,4,a\n7,1e400,u,1,a\n8,1,5,v,2,b\n"
    )
    assert table.data.points.tolist() == [[1.5, 2], [2.5, 3], [3.5, 4]]
    assert table.skipped_rows == 5
    assert "lines 3, 5, 7, 9, 10" in notice(table, "rows-skipped")
    assert 'line 3 has "abc" for "x"' in notice(table, "rows-skipped")
    assert '"id" (row numbers or ids); "note" (text)' in notice(table, "columns-unused")
    assert "line 1" in notice(table, "lines-ignored")


def test_a_short_run_of_whole_numbers_is_a_coordinate():
    assert len(read_text("1,2,0\n2,3,1\n3,1,0\n4,7,1\n5,5,0\n6,2,1\n").data.features) == 2


def test_a_close_call_between_labels_needs_review():
    rows = (f"{n}.5,{'ab'[n % 2]},{'cde'[n % 3]},{n}.25\n" for n in range(12))
    table = read_text("p,colour,shape,q\n" + "".join(rows))
    assert table.needs_review
    assert table.data.label_name in notice(table, "label-guessed")


def test_options_override_the_guesses():
    options = TableOptions(label="2", features=("X",), classes=("4", "3", "2", "unused"))
    data = read_text(TABLE, options).data
    assert (data.features, data.label_name, data.labels.tolist()) == (("x",), "y", [2, 1, 0])
    assert read_text("1,2,3\n4,5,a\n", TableOptions(header=True)).data.features == ("1", "2")


@pytest.mark.parametrize(("mark", "value"), [(",", 1.5), (".", 1500)])
def test_an_ambiguous_number_is_asked_about(mark, value):
    text = "x;class\n1,500;a\n2,250;b\n"
    with pytest.raises(OptionError, match=r'"1,500" in column "x", line 2, is ambiguous'):
        read_text(text)
    assert read_text(text, TableOptions(decimal=mark)).data.points[0, 0] == value


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_asked_for(saved, encoding):
    path = saved(with_labels("Adélie", "b").encode(encoding))
    with pytest.raises(OptionError, match="not UTF-8 text") as error:
        read_table(path)
    assert error.value.option == "encoding"
    assert read_table(path, TableOptions(encoding=encoding)).data.class_names == ("Adélie", "b")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "is empty"),
        ("x,y,class\n", {}, "no rows of data"),
        ('{"x": [1, 2]}', {}, "JSON"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        ('"x,y,class"\n"1.5,2,a"\n', {}, "one column"),
        ("x,y,class\n1,5,2,5,a\n2,5,3,5,b\n", {}, "decimal commas"),
        ('x,y,class\n1.5,2,"a\n2.5,3,b\n', {}, "Line 2 has a quotation mark"),
        ("".join(f"{n}.5,{n * n}\n" for n in range(12)), {}, "No column looks like classes"),
        (with_labels(*(f"c{n}" for n in range(31))), {}, "limit is 30 classes"),
        ("1.5," * 201 + "a\n", {}, "limit is 200 features"),
        ("1," * 16_384 + "a\n", {}, "limit is 16,384"),
        (TABLE, {"label": "kind"}, 'no column "kind"'),
        (TABLE, {"features": ("x", "1")}, "a feature twice"),
        (TABLE, {"classes": ("a",)}, 'has "b"'),
        (TABLE, {"encoding": "base64"}, "no encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(saved, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(content), TableOptions(**options))


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        read_table(tmp_path)
    with pytest.raises(FileNotFoundError) as by_system:
        (tmp_path / "absent.csv").stat()
    with pytest.raises(InputError, match=by_system.value.strerror):
        read_table(tmp_path / "absent.csv")


def test_too_many_rows_or_bytes_are_refused_before_any_row_is_read(saved):
    path, job = saved(b"1,a\n" * (MAX_ROWS + 2000)), Job()
    with job.running(), pytest.raises(InputError, match="more than 2,000,000 rows"):
        read_table(path)
    assert job.stage == ""
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than 1,024 MiB"):
        read_table(path)


def test_a_long_read_reports_progress_and_can_be_cancelled(saved):
    class CancelsHalfway(Job):
        cancelled = property(lambda job: (job.fraction or 0) > 0.5, lambda job, value: None)

    job = CancelsHalfway()
    with job.running(), pytest.raises(Cancelled):
        read_table(saved("1.5,2.5,a\n" * 100_000))
    assert 0.5 < job.fraction < 0.8


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell)
    book.save(path)


def write_ods(path, sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = Table(name=name, parent=book.spreadsheet)
        for row in rows:
            line = TableRow(parent=sheet)
            for cell in row:
                if isinstance(cell, str):
                    P(text=cell, parent=TableCell(valuetype="string", parent=line))
                else:
                    TableCell(valuetype="float", value=cell, parent=line)
    book.save(path)


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_workbooks_whatever_their_extension(tmp_path, write):
    path = tmp_path / "book.dat"
    rows = [["Trial"], ["x", "y", "class"], [1.234, 2, "007"], ["?", 1, 1], [2.125, 3, 1]]
    write(path, {"Notes": [["Read me"]], "Data": rows})
    with pytest.raises(OptionError, match=r'Sheet "Notes".*other sheets') as error:
        read_table(path)
    assert error.value.sheets == ("Notes", "Data")
    table = read_table(path, TableOptions(sheet="data"))
    assert table.data.points.tolist() == [[1.234, 2], [2.125, 3]]
    assert table.data.class_names == ("1", "007")
    assert "row 4" in notice(table, "rows-skipped")


def test_workbooks_that_would_fill_the_memory_are_refused(tmp_path, monkeypatch):
    path, book = tmp_path / "far.xlsx", openpyxl.Workbook()
    book.active["A1"] = book.active["XFD100000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="stray cells"):
        read_table(path)
    monkeypatch.setattr("engine.files.tables.formats.workbook.MAX_UNPACKED_WORKBOOK_BYTES", 1 << 20)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2 << 20))
    with pytest.raises(InputError, match="unpacks to 2 MiB"):
        read_table(path)


def test_a_preview_shows_the_rows_beside_the_problem(saved):
    preview = preview_table(saved("x;class\n1,500;a\n2,250;b\n"))
    assert preview.rows == (("1,500", "a"), ("2,250", "b"))
    assert preview.problem.option == "decimal"


def test_rows_to_predict_are_matched_by_name_and_keep_their_places(saved):
    rows = read_cases(saved("note,Y,x\np,1,2\nq,?,3\nr,4,5\n"), "xy").rows_for(
        Encoding.of_numbers("xy"), False
    )
    np.testing.assert_array_equal(rows.points, [[2, 1], [np.nan, np.nan], [5, 4]])
    assert rows.usable.tolist() == [True, False, True]
    assert rows.problem(1) == 'line 3 has no number for "Y"'
    with pytest.raises(InputError, match='no column "z"'):
        read_cases(saved(TABLE), "xz", whole=False)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1\t2\n3\t4\n", ["A", "A"]),
        ("1\t2\tA\n3\t4\tnew\n", ["A", "new"]),
        ("A\t1\t2\nB\t3\t4\n", ["A", "B"]),
        ("class\ty\tx\nB\t2\t1\nA\t4\t3\n", ["B", "A"]),
    ],
)
def test_pasted_rows_are_matched_by_name_or_place(text, labels):
    data, _ = pasted_rows(text, empty_dataset(), 0).edit.apply(empty_dataset())
    assert data.points.tolist() == [[1, 2], [3, 4]]
    assert [data.class_names[label] for label in data.labels] == labels


def test_the_options_can_be_imported_without_the_reader(pytestconfig):
    code = "import sys, engine.files.tables.options; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath, check=True)


def test_the_command_line_reports_similar_classes(saved, pytestconfig):
    command = [sys.executable, "main.py", "fit", saved(with_labels("yes", "Yes")), "--json"]
    report = json.loads(subprocess.check_output(command, cwd=pytestconfig.rootpath))
    assert any("letter case" in text for text in report["notices"])


def test_a_merged_label_counts_for_each_of_its_rows(tmp_path):
    rows = [
        ["Trial"],
        [""],
        ["class", "x"],
        ["a", 1.5],
        ["", 2.5],
        ["", 3.5],
        ["b", 4.5],
        ["", 5.5],
    ]
    rows.append(["", 6.5])
    spans = {0: 2, 3: 3, 6: 2}
    xlsx, xls, ods = openpyxl.Workbook(), xlwt.Workbook(), OpenDocumentSpreadsheet()
    old, sheet = xls.add_sheet("s", cell_overwrite_ok=True), Table(name="s", parent=ods.spreadsheet)
    for down, (text, *rest) in enumerate(rows):
        span, line = spans.get(down, 1), TableRow(parent=sheet)
        TableCell(parent=line, numbercolumnsrepeated=2)
        if text:
            xlsx.active.cell(down + 1, 3, text)
            xlsx.active.merge_cells(f"C{down + 1}:C{down + span}")
            old.write_merge(down, down + span - 1, 2, 2, text)
            P(text=text, parent=TableCell(valuetype="string", numberrowsspanned=span, parent=line))
        else:
            CoveredTableCell(parent=line)
        for cell in rest:
            xlsx.active.cell(down + 1, 4, cell)
            old.write(down, 3, cell)
            P(text=str(cell), parent=TableCell(valuetype="string", parent=line))
    for book in (xlsx, xls, ods):
        book.save(tmp_path / "book")
        table = read_table(tmp_path / "book")
        assert (table.data.labels.tolist(), table.skipped_rows) == ([0, 0, 0, 1, 1], 1)


def saved_database():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table points (x real, class text)")
        return database.serialize()


def saved_array(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(3000),
        gzip.compress(TABLE.encode(), mtime=0),
        saved_array(np.random.default_rng(0).random(500)),
        saved_array(np.arange(500)),
        pickle.dumps([[1.5, 2.5, "a"]]),
        b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\x81\n1 0 obj\n",
        saved_database(),
    ],
    ids=["png", "gzip", "floats", "integers", "pickle", "pdf", "sqlite"],
)
def test_a_binary_file_is_not_blamed_on_its_encoding(saved, content, encoding):
    with pytest.raises(InputError, match="is a binary file, not a table"):
        read_table(saved(content), TableOptions(encoding=encoding))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "cp932"])
def test_text_in_another_encoding_asks_for_it(saved, encoding):
    with pytest.raises(OptionError, match="--encoding"):
        read_table(saved(with_labels("да", "一上").encode(encoding)))


def test_a_loop_of_links_is_named_as_the_cause(tmp_path):
    loop = tmp_path / "loop"
    with suppress(OSError):
        loop.symlink_to(loop)
    if not loop.is_symlink():
        pytest.skip("Windows needs a privilege to make links, and Wine only pretends to.")
    for use in (read_table, check_writable):
        for path in (loop, loop / "table.csv"):
            with pytest.raises(InputError, match=r"Cannot (read|write) .*loop"):
                use(path)


def test_a_very_long_cell_costs_only_its_row():
    table = read_text(with_labels(*"ab" * 10) + "1" * 100_000 + "x,a\n")
    assert (len(table.data), table.skipped_rows) == (20, 1)
