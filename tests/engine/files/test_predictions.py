import csv
import io

import numpy as np
import pytest

from engine.cli.arguments import parse
from engine.cli.predict import run_predict
from engine.core.errors import InputError
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.files.models import export_model
from engine.files.predictions import export_predictions
from engine.pipeline.training import train
from engine.settings.settings import Settings

NAMES = ["=1+1", 'a,"b"\nc']
DATA = make_dataset([[0, 0.1], [1, 0], [4, 4], [5, 1e-7]], [0, 0, 1, 1], styled(NAMES), ["x", "@y"])
MODEL = train(DATA, Settings()).model


def predicted(tmp_path, table, *options):
    export_model(MODEL, tmp_path / "model.json")
    (tmp_path / "rows.csv").write_text(table, newline="")
    out = io.StringIO()
    run_predict(
        parse(["predict", *map(str, [tmp_path / "model.json", tmp_path / "rows.csv", *options])]),
        out,
    )
    return list(csv.reader(io.StringIO(out.getvalue())))[1:]


def test_predict_finds_columns_by_name_and_an_unreadable_row_keeps_its_place(tmp_path, capsys):
    rows = predicted(tmp_path, "note,@y,x\na,0.1,0\nb,oops,2\nc,4,4\n")
    assert [row[0] for row in rows] == ["'=1+1", "", NAMES[1]]
    assert rows[1] == ["", "", ""]
    want = MODEL.predict(DATA.points[[0, 2]]).per_class
    assert np.array_equal(np.array([rows[0][1:], rows[2][1:]], float), want)
    assert 'Row 2 has no prediction: line 3 has "oops"' in capsys.readouterr().err


@pytest.mark.parametrize("unreadable", [",,", "c,,", "c,abc,def", "Total,,4", "m,-,-"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_an_unreadable_row_keeps_its_place_at_either_end_too(tmp_path, unreadable, place):
    lines, want = ["a,0,0", "b,5,4"], ["'=1+1", NAMES[1]]
    lines.insert(place, unreadable)
    # Spreadsheets pad the end of a table with empty cells.
    if (unreadable, place) != (",,", 2):
        want.insert(place, "")
    rows = predicted(tmp_path, "\n".join(["note,x,@y", *lines, "", ",,", ""]))
    assert [row[0] for row in rows] == want


def test_predict_names_the_lines_that_it_passes_over(tmp_path, capsys):
    assert len(predicted(tmp_path, "x,@y\n0,0\n# later\n5,4\n")) == 2
    assert "not read as data: line 3" in capsys.readouterr().err


def test_predict_fails_if_no_row_can_be_read(tmp_path):
    with pytest.raises(InputError, match="No row"):
        predicted(tmp_path, "x,@y\n1,NA\n2,NA\n")


def test_exported_predictions_are_exact_and_hold_no_formula(tmp_path):
    export_predictions(MODEL, DATA, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        table = np.array(list(csv.reader(file)))
    assert table[0, :5].tolist() == ["x", "'@y", "class", "predicted class", "P(=1+1)"]
    assert table[1:, 2:4].tolist() == [["'=1+1"] * 2] * 2 + [[NAMES[1]] * 2] * 2
    assert np.array_equal(table[1:, :2].astype(float), DATA.points)
    assert np.array_equal(table[1:, 4:].astype(float), MODEL.predict(DATA.points).per_class)


def test_output_holds_what_would_be_printed(tmp_path):
    table, path = "x,@y\n0,0\n1,oops\n5,4\n", tmp_path / "out.csv"
    assert predicted(tmp_path, table, "--output", path) == []
    with path.open(newline="", encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == predicted(tmp_path, table)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("rows.csv", "being read"), ("model.json", "being read"), ("old.csv", "No row")],
)
def test_output_replaces_no_input_and_nothing_on_failure(tmp_path, name, cause):
    (tmp_path / "old.csv").write_text("old")
    with pytest.raises(InputError, match=cause):
        predicted(tmp_path, "x,@y\n1,NA\n", "--output", tmp_path / name)
    assert (tmp_path / "old.csv").read_text() == "old"
    assert (tmp_path / "rows.csv").read_text() == "x,@y\n1,NA\n"


def test_kept_columns_are_as_typed_but_hold_no_formula(tmp_path):
    notes = ["12345678901234567890", "-2+3", "@x", "'=1", "-1,5", "NA", 'a"b\nc', " =1"]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [["note", "x", "@y"], *([note, "-1.0", "2"] for note in notes), ["last", "", "2"]]
    )
    rows = predicted(tmp_path, text.getvalue(), "--keep-columns")
    assert [row[0] for row in rows[:7]] == [notes[0], "'-2+3", "'@x", *notes[3:7]]
    assert rows[7][0].startswith("'")
    assert rows[0][1:4] == ["-1.0", "2", "'=1+1"]
    assert rows[-1][3:] == ["", "", "", 'line 11 has no number for "x"']
