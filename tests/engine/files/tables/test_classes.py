"""Which classes a table gives, in which order, and under which spellings."""

import pytest

from engine.cli.inputs import read_test
from engine.core.errors import InputError
from engine.data.spellings import spelling_notices
from engine.files.tables.matching import pasted_rows, pasted_table
from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_text


def labelled(*labels, label="class"):
    return f"x\t{label}\n" + "".join(f"{row}.5\t{name}\n" for row, name in enumerate(labels))


@pytest.mark.parametrize(
    "names",
    [
        "no|yes",
        "-1|2|10",
        "stage 1|Stage 2|stage 10",
        "stage-1|stage-2|stage-10",
        "-10 °C|-5 °C|0 °C|5 °C",
        "dose 0.25|dose 0.5|dose 1",
        "1e-3 M|1e-2 M|1e-1 M",
        "T1N0|T2N0|T3N0",
        "0-9|10-19|100-109",
        "<5|5-10|>10",
        "≤5|6–10|10+",
        "age <18|age 18-64|age >=65",
        "0|1-2|3+",
        "<5|<10|<20",
        "(-5, 0]|(0, 5]|(5, 10]",
        "5 to 9|10 to 14|15 to 19",
        "1 low|2 medium|3 high",
        "1 star|2 stars|3 stars",
    ],
)
def test_names_that_prove_their_order(names):
    names = tuple(names.split("|"))
    data = read_text(labelled(*names[::-1])).data
    assert (data.class_names, data.order_known) == (names, True)


@pytest.mark.parametrize(
    "names",
    [
        "low|medium|high",
        "1|2|many",
        "under 5|5-10|over 10",
        "500 g|1 kg|2 kg",
        "3 months|1 year|2 years",
        "Q4 2020|Q1 2021|Q2 2021",
        "1/2|1/3|1/4",
        "500|1,000|2,000",
        "$500|$1,000|$2,000+",
        "0-10|5-15|10-20",
        "A1|B2|C3",
    ],
)
def test_names_that_do_not(names):
    names = tuple(names.split("|"))
    assert not read_text(labelled(*names)).data.order_known
    given = read_text(labelled(*names), TableOptions(classes=names)).data
    assert (given.class_names, given.order_known) == (names, True)


ARFF = "@relation r\n@attribute x real\n@attribute c {%s}\n@data\n"


@pytest.mark.parametrize(
    "text",
    [
        ARFF % "poor, NA, 'very good', unused" + "1,'very good'\n2, poor\n3,NA\n",
        ARFF % "poor NA 'very good'" + "1 'very good'\n2  \"poor\" {2}\n3\tNA % why\n",
        ARFF % "poor,NA,very good" + "1,very good\n{0 2}\n{0 3 1 NA}\n",
        ARFF % "'poor' 'NA', 'very good'" + "1 , 'very good' \n2,poor,{2}\n{0 3, 1 'NA'}\n",
        "x\tc\nc\tpoor NA very\\ good\n\tclass\n1\tvery good\n2\tpoor\n3\tNA\n",
        "x\tc\n\tpoor NA very\\ good\n\tclass\n1\tvery good\n2\tpoor\n3\tNA\n",
    ],
)
def test_declared_classes_keep_their_order_and_their_rows(text):
    data = read_text(text).data
    assert (data.class_names, data.order_known) == (("poor", "NA", "very good"), True)
    assert (data.points.tolist(), data.labels.tolist()) == ([[1], [2], [3]], [2, 0, 1])


def test_a_class_that_is_not_declared_leaves_the_order_unknown():
    assert not read_text(ARFF % "b,a" + "1,a\n2,b\n3,c\n").data.order_known


@pytest.mark.parametrize("options", [{}, {"label": "kind"}, {"features": ("x", "y")}])
def test_oranges_one_line_header(options):
    rows = "".join(f"{n % 2}\t{n}.5\t{n}.25\t{n}.1\t{n}.7\t{'pq'[n % 2]}\n" for n in range(6))
    table = read_text("cD#kind\tC#x\ti#leak\ty\tmC#z\tmS#class\n" + rows, TableOptions(**options))
    assert (table.data.features, table.data.label_name) == (("x", "y"), "kind")


def test_a_number_sign_in_a_name_is_not_a_flag():
    assert read_text("T#1,T#2,C#,class\n1.5,2,3,a\n").data.features == ("T#1", "T#2", "C#")


@pytest.mark.parametrize(
    ("first", "second", "similar"),
    [
        *(("yes", other, True) for other in ("yes.", "ｙｅｓ", "YES!", "“yes”", "y\u200bes")),
        ("not spam", "Not_spam", True),
        ("Adélie", "Adelie", True),
        ("<=50K", "<=50K.", True),
        ("stage 1", "stage1", True),
        *(("A", other, False) for other in ("A+", "A-", "A'", "A#")),
        ("<5", ">5", False),
        ("1.5", "15", False),
        ("-1", "1", False),
        ("?!", "!", False),
    ],
)
def test_similar_spellings_are_pointed_out(first, second, similar):
    assert bool(spelling_notices(read_text(labelled(first, second)).data)) == similar


def test_a_test_table_takes_the_spellings_of_the_training_table(tmp_path):
    like = read_text(labelled("yes", "NA"), TableOptions(keep_markers=True)).data
    path = tmp_path / "test.csv"
    path.write_text(labelled("yes.", "NA", "ＹＥＳ", "yes", "other"), encoding="utf-8")
    table = read_test(path, like, TableOptions())
    names = [table.classes[label] for label in table.labels]
    assert names == ["yes", "NA", "yes", "yes", "other"]
    assert "“yes.” as “yes”" in table.notices[-1].text


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (labelled("Dream", "Biscoe", label="island"), ["yes", "yes"]),
        (labelled("no", "no", label="smoker"), ["yes", "yes"]),
        (labelled("First", "Third", label="class"), ["yes", "yes"]),
        ("p\tisland\n1.5\tDream\n", ["yes"]),
        ("1.5\tAnn\n2.5\tBo\n3.5\tCy\n4.5\tDi\n", ["yes"] * 4),
        (labelled("no", "no", label="outcome"), ["no", "no"]),
        (labelled("maybe", label="Survived"), ["maybe"]),
    ],
)
def test_pasting_takes_no_other_column_for_the_label(text, added):
    data = read_text(labelled("no", "yes", label="survived")).data
    data, _ = pasted_rows(text, data, 1).edit.apply(data)
    assert [data.class_names[label] for label in data.labels[2:]] == added


def test_pasting_takes_no_measurement_for_the_label():
    with pytest.raises(InputError, match="Paste 1 column"):
        pasted_rows("1.5\t2.5\n", read_text(labelled("no", "yes")).data, 0)


@pytest.mark.parametrize(("new", "known"), [("4", True), ("0", False), ("many", False)])
def test_pasted_classes_keep_the_order_known_only_if_they_continue_it(new, known):
    data = read_text(labelled(1, 2, 3)).data
    assert pasted_rows(labelled(new), data, 0).edit.apply(data)[0].order_known == known


def test_words_pasted_on_an_empty_canvas_have_no_known_order():
    empty = read_text(labelled("A", "B")).data.subset([False, False])
    assert not pasted_table(labelled("low", "mid", "high"), empty, 0).data.order_known
    assert pasted_table(labelled(3, 1, 2), empty, 0).data.order_known
