"""LIBSVM, MATLAB, SPSS and Stata files."""

import io
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from engine.cli.arguments import parse
from engine.cli.inputs import read_test
from engine.cli.predict import run_predict
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.files.models import export_model
from engine.files.tables.formats.opening import open_table
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import preview_table, read_table
from engine.pipeline.training import train
from engine.settings.settings import Settings

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3)) * (RANDOM.random((40, 3)) < 0.7) * [1, 1e-9, 1e17]
Y = np.arange(40) % 2


def cells(path, **options):
    with open_table(path, TableOptions(**options)) as raw:
        rows = [row for _, chunk in raw.chunks for row in chunk]
    return dict(zip(raw.names, map(list, zip(*rows, strict=True)), strict=True)), raw


def written(folder, text):
    (folder / "table").write_text(text)
    return folder / "table"


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_needs_no_extension(tmp_path, zero_based):
    dump_svmlight_file(X, 2 * Y - 1, str(tmp_path / "a"), zero_based=zero_based, comment="Hi")
    table = read_table(tmp_path / "a")
    assert table.data.features == tuple(f"x{i + (not zero_based)}" for i in range(3))
    np.testing.assert_allclose(table.data.points, X, rtol=1e-15)
    assert table.data.class_names == ("-1", "1")
    assert not table.notices


@pytest.mark.parametrize(
    "line", ["+1 1:-2.5e-3 3:1E+2", "-1", "1 2:0", "1 1:.5 2:+3.", "1\t01:007", "1 qid:4 2:1"]
)
def test_libsvm_is_read_as_scikit_learn_reads_it(tmp_path, line):
    path = written(tmp_path, f"-1 1:0.1 3:12345678901234567890\n{line}\n1 2:4\n")
    data, (points, labels) = read_table(path).data, load_svmlight_file(str(path))
    assert data.points.tolist() == points.toarray().tolist()
    assert [float(data.class_names[label]) for label in data.labels] == labels.tolist()


def test_libsvm_columns_that_are_all_zero_can_be_predicted_and_tested(tmp_path):
    data = read_table(written(tmp_path, "+1 1:1.234 3:2\n-1 2:1\n-1\n+1 1:2 3:4\n")).data
    assert data.points.tolist() == [[1.234, 0, 2], [0, 1, 0], [0, 0, 0], [2, 0, 4]]
    export_model(train(data, Settings()).model, tmp_path / "model.json")
    short, out = written(tmp_path, "1 1:9\n-1 2:3\n"), io.StringIO()
    run_predict(parse(["predict", str(tmp_path / "model.json"), str(short)]), out)
    assert [line.split(",")[0] for line in out.getvalue().splitlines()[1:]] == ["1", "-1"]
    assert read_test(short, data, TableOptions()).points.tolist() == [[9, 0, 0], [0, 3, 0]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 1000000000:1", "Line 4 .* 16,384 columns"),
        (f"1 {10**30}:1", "Line 4 .* 16,384 columns"),
        ("1 1:2 3:", "Line 4 .* index:value"),
        ("1 3:1 2:1", "Line 4 .* rising"),
        ("1 2:1 2:1", "Line 4 .* rising"),
        ("1 1:2-3", "Line 4 .* index:value"),
        ("1,2 1:1", "Line 4 .* one number"),
        pytest.param("1 16000:1\n" * 3000, "32,000,000 cells", id="sparse"),
    ],
)
def test_bad_libsvm_is_refused(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read_table(written(tmp_path, f"1 1:1 2:1\n\n0 1:2\n{line}\n"))


def test_times_of_day_are_not_libsvm(tmp_path):
    with open_table(written(tmp_path, "1 12:30 4 a\n2 9:45 5 b\n"), TableOptions()) as raw:
        assert raw.names is None


def test_matlab_variables_with_the_same_rows_are_a_sheet(tmp_path):
    variables = {
        "note": "hello",
        "X": X,
        "y": Y,
        "thin": csc_array(X[:, :1]),
        "more": {"kind": np.array(["cat", "émeu"] * 20, object), "f2": np.full((40, 2), 3.26, "f")},
        "Xval": [[1.5, np.nan], [2, 3]],
        "cube": np.zeros((40, 2, 2)),
    }
    savemat(tmp_path / "a.mat", variables, do_compression=True)
    found, raw = cells(tmp_path / "a.mat")
    assert list(found) == ["X1", "X2", "X3", "y", "thin", "more.kind", "more.f2_1", "more.f2_2"]
    assert np.array([found[f"X{i}"] for i in (1, 2, 3)], float).T.tolist() == X.tolist()
    assert (found["thin"], found["more.kind"][1]) == (found["X1"], "émeu")
    assert found["more.f2_1"][0] == "3.26"
    assert raw.sheets[1:] == ("Xval",)
    other, _ = cells(tmp_path / "a.mat", sheet="2", decimal=",")
    assert other == {"Xval1": ["1,5", "2"], "Xval2": ["", "3"]}


def test_matlab_4_is_previewed(tmp_path):
    savemat(tmp_path / "a.mat", {"X": X, "y": Y}, format="4")
    preview = preview_table(tmp_path / "a.mat")
    assert (preview.label, preview.classes, preview.complete) == ("y", ("0", "1"), True)


def test_matlab_7_3_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"v7\.3.*-v7"):
        read_table(written(tmp_path, "MATLAB 7.3 MAT-file, Platform: GLNXA64"))


def test_spss_labels_and_missing_codes(tmp_path):
    frame = {
        "rank": [3, 1, 2, 9],
        "age": [20, 89, 999, 35.5],
        "job": [1, 2, 3, None],
        "sex": ["m", "f", "x", "f"],
    }
    pyreadstat.write_sav(
        pd.DataFrame(frame),
        tmp_path / "a",
        compress=True,
        variable_value_labels={
            "rank": {3: "high", 1: "low", 2: "middle", 9: "refused"},
            "age": {89: "89 or older"},
            "job": {1: "other", 2: "NA", 3: "other"},
            "sex": {"m": "man", "f": "woman"},
        },
        missing_ranges={"rank": [9], "age": [{"lo": 900, "hi": 999}], "sex": ["x"]},
    )
    found, raw = cells(tmp_path / "a")
    assert found == {
        "rank": ["high", "low", "middle", ""],
        "age": ["20", "89", "", "35.5"],
        "job": ["other (1)", "NA", "other (3)", ""],
        "sex": ["man", "woman", "", "woman"],
    }
    assert raw.declared.categorical.keys() == {0, 2, 3}
    assert raw.declared.categorical[0] == ["low", "middle", "high"]


@pytest.mark.parametrize("version", [10, 15])
def test_stata_labels_rank_the_classes(tmp_path, version):
    pyreadstat.write_dta(
        pd.DataFrame({"x": [1.234, 2.5, 3.5, 4.5, 5.5], "y": [2, 0, "a", 1, 2]}),
        tmp_path / "a.dta",
        version=version,
        variable_value_labels={"y": {0: "low", 1: "middle", 2: "high", "a": "refused"}},
        missing_user_values={"y": ["a"]},
    )
    table = read_table(tmp_path / "a.dta", TableOptions(label="y"))
    assert (table.data.class_names, table.data.order_known) == (("low", "middle", "high"), True)
    assert (table.data.points.ravel().tolist(), table.skipped_rows) == ([1.234, 2.5, 4.5, 5.5], 1)


WRITERS = {
    "mat": lambda path: savemat(path, {"X": X, "y": Y}),
    "sav": lambda path: pyreadstat.write_sav(pd.DataFrame({"x": X[:, 0], "y": Y}), path),
    "dta": lambda path: pyreadstat.write_dta(pd.DataFrame({"x": X[:, 0], "y": Y}), path),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, kind):
    WRITERS[kind](path := tmp_path / f"a.{kind}")
    path.write_bytes(path.read_bytes()[:-160])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_table(path)


@pytest.mark.parametrize(
    ("kind", "offset", "number", "message"),
    [
        ("mat", 160, 2**30, "32,000,000 cells"),
        # A type of number that does not exist, on which SciPy reads outside its memory.
        ("mat", 176, 0x7F00, "damaged"),
        ("sav", 80, 10**9, "2,000,000 rows"),
    ],
)
def test_a_false_header_is_refused(tmp_path, kind, offset, number, message):
    WRITERS[kind](path := tmp_path / f"a.{kind}")
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, offset, number)
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(path)


def test_a_long_read_shows_progress_and_can_be_cancelled(tmp_path):
    savemat(tmp_path / "a.mat", {"X": np.tile(X, (1000, 1)), "y": np.tile(Y, 1000)})
    job = Job(lambda: job.cancel() if job.fraction else None)
    with job.running(), pytest.raises(Cancelled):
        read_table(tmp_path / "a.mat")
    assert job.stage == "Reading the table"
    assert 0 < job.fraction < 0.5
