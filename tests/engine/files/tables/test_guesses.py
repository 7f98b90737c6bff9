"""Tables whose header, label or last rows could be taken in two ways."""

from pathlib import Path

import numpy as np
import pytest
import sklearn.datasets
import statsmodels.datasets

from engine.core.errors import InputError
from engine.data.encoding import Encoding
from engine.files.tables.cases import read_cases
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table, read_text
from resources import FOLDER


def table(header, template, count=24):
    """In `template`, n counts the rows, f is a fraction, w a whole number and c a class."""
    rng = np.random.default_rng(0)
    cells = (
        {"n": n, "f": f"{rng.uniform(1, 9):.1f}", "w": rng.integers(100, 999), "c": "pqr"[n % 3]}
        for n in range(count)
    )
    return "\n".join([header, *(template.format(**row, b=row["n"] % 2) for row in cells)])


def kinds(read):
    return [notice.kind for notice in read.notices]


@pytest.mark.parametrize(
    ("header", "template", "features", "label"),
    [
        ("site,2019,2020", "{c},{w},{f}", ("2019", "2020"), "site"),
        ("mass,2019,2020,origin", "{f},{w},{w},{c}", ("mass", "2019", "2020"), "origin"),
        ("400.5,401,401.5,origin", "{f},{f},{f},{c}", ("400.5", "401", "401.5"), "origin"),
        ("1,2,3,y", "{w},{f},{w},{b}", ("1", "2", "3"), "y"),
        ("width,height", "{c},{f},{f}", ("width", "height"), "column 1"),
        (",width,kind", "{b},{f},{c}", ("width",), "kind"),
        ("x1,x2,y", "{n},{f},{b}", ("x1", "x2"), "y"),
        ("", "2020-01-1{b},{f},{b}", ("column 2",), "column 3"),
        (
            "",
            "A{c},{w},B{c},C{c},{b}",
            tuple(f"column {n}" for n in "1234"),
            "column 5",
        ),
        ("rating,price,note", "{b} stars,{f},n{n}", ("price",), "rating"),
        ("sat,income,owner", "{c},{w},{b}", ("income", "owner"), "sat"),
    ],
)
def test_names_and_roles(header, template, features, label):
    read = read_text(table(header, template))
    assert (read.data.encoding.names, read.data.label_name) == (features, label)
    assert (len(read.data), read.skipped_rows) == (24, 0)


def test_evenly_spaced_numbers_beside_a_name_are_data():
    assert len(read_text(table("first,1,2,3,0", "row{n},{w},{f},{w},{b}")).data) == 25


@pytest.mark.parametrize(
    ("header", "options"),
    [("7,3,site", {"label": "Site"}), ("7,30,12", {"features": ("7", "30"), "label": "12"})],
)
def test_names_in_the_options_show_the_header(header, options):
    data = read_text(table(header, "{w},{w},{b}", 4), TableOptions(**options)).data
    assert (*data.features, data.label_name) == tuple(header.split(","))


def test_a_models_features_may_be_named_by_numbers_but_positions_are_no_names(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("2,1,3\n5,6,0\n")
    assert read_cases(path, "12").rows_for(Encoding.of_numbers("12"), False).points.tolist() == [
        [6, 5]
    ]
    assert len(read_table(path, TableOptions(features=("1", "2"), label="3")).data) == 2


def test_a_class_given_as_the_label_does_not_make_its_row_the_header():
    with pytest.raises(InputError, match='no column "p"'):
        read_text(table("", "{w},{f},{c}"), TableOptions(label="p"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (table("7,3,site", "{w},{w},{c}"), "header-guessed"),
        (table("width,height", "{f},{f},{c}"), "header-short"),
        ("x,kind\n1,a\n2,a\n3,a Total\n4,b\n5,b\n", "totals-kept"),
        ("x,y,class\nNA,NA,m\n1.5,2.5,a\n2.5,3.5,b\n", "rows-skipped"),
    ],
    ids=lambda value: value[:14],
)
def test_what_stays_in_doubt_is_said(text, kind):
    assert kinds(read_text(text)) == [kind]


def test_a_column_with_units_in_its_cells_is_left_out_for_that_reason():
    (notice,) = read_text(table("x,y,kind", "7 cm,{f},{c}"), TableOptions("kind")).notices
    assert '"x" (numbers with text in the same cell, such as "7 cm")' in notice.text


def test_a_last_class_with_the_name_of_a_summary_is_kept():
    assert read_text("x,kind\n1,a\n2,a\n4,b\n9,average\n").data.counts.tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["0", ".", "1", "\\N", "-"], ("0", "1")),
        (["+", "-"], ("-", "+")),
        (["1.0000000e+000", "2.0000000e+000"], ("1", "2")),
    ],
)
def test_labels_from_statistics_packages(labels, classes):
    text = "x,class\n" + "".join(f"1.5,{label}\n" for label in labels)
    assert set(read_text(text).data.class_names) == set(classes)


def test_a_table_that_would_be_misread_is_refused():
    with pytest.raises(InputError, match="commas between thousands"):
        read_text(table("price,size,kind", "1,{w},{f},{c}"))


def test_the_counts_above_scikit_learns_iris_are_not_names():
    data = read_table(Path(sklearn.datasets.__file__).parent / "data" / "iris.csv").data
    assert np.array_equal(data.points, sklearn.datasets.load_iris().data)
    assert data.features[0] == "column 1"


@pytest.mark.parametrize(
    ("name", "label", "width"), [("spector", "GRADE", 3), ("anes96", "vote", 9)]
)
def test_the_files_of_statsmodels(name, label, width):
    data = read_table(Path(statsmodels.datasets.__file__).parent / name / f"{name}.csv").data
    assert (data.label_name, len(data.features)) == (label, width)


MARKS = np.random.default_rng(0).choice(np.arange(50, 98), 40, replace=False)


@pytest.mark.parametrize(
    ("values", "is_feature"),
    [
        (MARKS, True),
        (np.sort(MARKS), True),
        (np.argsort(MARKS) + 55, True),
        (np.argsort(MARKS) + 1, False),
        (np.arange(101, 141), False),
        (MARKS + 20_240_000, False),
    ],
)
def test_distinct_marks_are_a_feature_but_row_numbers_are_not(values, is_feature):
    rows = "".join(f"{value},{n}.5,{'pf'[n % 2]}\n" for n, value in enumerate(values))
    assert ("exam" in read_text("exam,hours,class\n" + rows).data.features) == is_feature


def test_a_label_with_a_rival_is_called_a_guess_however_clear_its_lead():
    text = table("age,died,class", "{f},{b},{c}")
    read = read_text(text)
    assert ['guess: "class"' in n.text and '"died"' in n.text for n in read.notices] == [True]
    assert not read.needs_review
    assert kinds(read_text(text, TableOptions(label="class"))) == []
    assert kinds(read_text(table("age,class", "{f},{c}"))) == []


def test_measurements_are_no_rivals_to_the_label():
    assert read_table(FOLDER / "samples" / "iris.csv").notices == ()


def test_a_constant_or_nearly_empty_column_is_not_offered_as_the_label():
    remarks = ["late", "ill", *[""] * 10]
    rows = (f"spring,{n}.5,{'ab'[n % 2]},{remark}\n" for n, remark in enumerate(remarks))
    assert kinds(read_text("term,mark,class,remark\n" + "".join(rows))) == ["columns-unused"]


def test_a_printed_data_frame_keeps_its_names():
    data = read_text(
        "   height  weight       city passed\n"
        "0   171.0    70.5  São Paulo    yes\n"
        "1   164.7    76.2       Oslo     no\n"
        "2   180.3    81.0  São Paulo     no\n"
        "3   158.9    55.4       Oslo    yes\n"
    ).data
    assert (data.encoding.names, data.label_name) == (("height", "weight", "city"), "passed")
