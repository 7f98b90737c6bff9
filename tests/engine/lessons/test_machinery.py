"""Text, typed answers, the measures of classes, and the progress file."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from engine.core.errors import InputError
from engine.files.project import Project, project_from_json, project_to_json
from engine.files.samples import load_sample
from engine.insight.sheet import chance, figure
from engine.lessons.expressions import parse_condition
from engine.lessons.loading import Venue, load_lesson
from engine.lessons.measures import measured
from engine.lessons.progress import LessonProgress, read_progress, record_progress
from engine.lessons.text import Span, parse_text
from engine.lessons.work import StepResult, Try
from engine.settings.settings import Settings

FIXTURE = Path(__file__).parents[2] / "fixtures" / "progress-1.json"


@pytest.fixture
def step(tmp_path):
    def step(data, more="", version=2):
        path = tmp_path / "mine.toml"
        head = f"format = 'separatrix-lesson'\nversion = {version}\ntitle = 'T'\ndata.d = {data}\n"
        path.write_text(f"{head}[[steps]]\ntitle = 'S'\ntext = '**a** $x$'\n{more}", "utf-8")
        return load_lesson(path, Venue(["point"], len)).steps[0]

    return step


@pytest.mark.parametrize(
    "words",
    [
        "It costs $5 and $10, or $5-$10, US$3 or 4$/5$.",
        "A lone * or **, 2 * 3 * 4, 2**3 and 4**5, *a* and ** b **",
        "<b>x</b> [link](http://x) ![](y.png) &amp; a_b_c `d` # e",
        "The count is\n2. That is\n- as they say - all.",
    ],
)
def test_what_only_looks_like_marks_reads_as_typed(words):
    (passage,) = parse_text(words).passages
    assert (passage.spans, passage.marker) == ((Span(words.replace("\n", " ")),), "")


def test_bold_lists_and_mathematics(step):
    text = parse_text("For $5, **take $2 x^*$** or \\$y\\$:\n- one\n  more\n- $a$\n\n1. b\n2. c")
    bold = Span("take ", True), Span("2 x^*", True, True)
    assert text.passages[0].spans == (Span("For $5, "), *bold, Span(" or $y$:"))
    assert str(text).splitlines()[1:] == ["• one more", "• a", "1. b", "2. c"]
    assert str(step("{ sample = 'iris' }", version=1).text) == "**a** $x$"


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        (
            "answer = 0.665, percent = true, tolerance = 0.005",
            ["66", "67%", "66,5 %", "%66,5", "0,665", ".67", "2/3", "６６％"],
            ["65.9", "0.665%", "-66", "1"],
        ),
        ("answer = -1234.5", ["−1234,5", "-1 234.5", "-1.234,5"], ["1234.5", "-1234"]),
        ("answer = 0.25", ["25%", "1/4", "2.5e-1"], ["25"]),
        ("answer = -0.000012, tolerance = 1e-7", [figure(-1.2e-5)], [figure(1.2e-5)]),
        ("answer = -0.125", [figure(-0.125), "−12.5%"], ["12.5%"]),
        ("answer = 0.9999, percent = true, tolerance = 0.01", [chance(0.9999)], [chance(1e-4)]),
        ("answer = 42", ["42°", "42 °"], ["135°"]),
    ],
)
def test_numbers_are_read_as_people_type_them(step, fields, right, wrong):
    asked = f"question = {{ kind = 'number', text = '?', {fields} }}"
    question = step("{ sample = 'iris' }", asked).question
    for typed in (*right, question.right_answer({}), *wrong):
        assert question.judge(typed, {}).is_right == (typed not in wrong), typed
    for typed in ("", "1/0", "inf", "nan", "two", "1,500", "1/", "%"):
        with pytest.raises(InputError):
            question.check(typed)


def test_a_claim_can_ask_for_rounding():
    claim = parse_condition("accuracy ~ 79.5%")
    assert [claim.holds({"accuracy": a}) for a in (0.7944, 0.7946, 0.7954, 0.7956)] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("stray", "regions", "islands"),
    [("", 1, 0), ("[-2, 0]", 2, 1), ("[-4, 0]", 2, 0), ("[0.5, 0]", 1, 0)],
)
@pytest.mark.parametrize("gap", [1, 0.001])
def test_regions_and_islands_are_counted_however_small(step, stray, regions, islands, gap):
    ring = [[-2 - gap, 0], [-2 + gap, 0], [-2, gap], [-2, -gap]]
    data = f"{{ points = {{ A = {ring}, 'B 2' = [[2, 0], {stray}] }} }}"
    baseline = step(data, "setup.settings = { algorithm = 'knn', k = 1 }").baseline
    found = measured(["regions.B_2", "islands.B_2"], baseline.start)
    assert list(found.values()) == [regions, islands]


@pytest.mark.parametrize(
    ("action", "share"),
    [("move = [{ near = [2, 0], to = [1, 0] }]", 0.12), ("order = ['B', 'A']", 0)],
)
def test_the_changed_share_is_the_strip_that_the_boundary_crossed(step, action, share):
    data = "{ points = { A = [[0, 0]], B = [[2, 0]] } }"
    asked = f"question = {{ kind = 'written', text = '?', experiment = {{ {action} }} }}"
    baseline = step(data, f"setup.view = [-2, 2, -1, 1]\n{asked}").baseline
    found = measured(["changed_share"], baseline.situation(baseline.experiment))
    assert found["changed_share"] == pytest.approx(share, abs=0.011)


def test_shares_recall_and_precision_match_references(step):
    data = "{ points = { A = [[0, 0]], B = [[2, 0]] } }"
    now = step(data, "setup.view = [-2, 2, -1, 1]").baseline.start
    assert measured(["share.A", "share.B"], now) == {"share.A": 0.75, "share.B": 0.25}
    now = step("{ generator = 'moons' }", "setup.settings.test_share = 0.5").baseline.start
    pair = now.outcome.data.labels[now.outcome.is_test], now.outcome.predicted[now.outcome.is_test]
    found = list(measured(["recall.B", "precision.B"], now).values())
    assert found == pytest.approx([recall_score(*pair), precision_score(*pair)])


def test_a_table_survives_inside_another_file():
    data = load_sample("penguins")
    back = project_from_json(project_to_json(Project(data, Settings(l2=2)))).data
    assert np.array_equal(back.points, data.points)
    assert np.array_equal(back.tickets, data.tickets)


def test_stored_progress_is_read_and_two_windows_add_to_it(tmp_path):
    (path := tmp_path / "progress.json").write_bytes(FIXTURE.read_bytes())
    before = read_progress(path)
    steps = before["11-neighbours"].steps
    assert [each.answer for each in steps["cb9d6eb7e81b8541"].tries] == ["20 %", "0,8"]
    wrong, right = Try(0, {}, False), Try(1, {}, True)
    one = {"a": StepResult(True, (wrong,), was_done=True), "b": StepResult(True, written="é")}
    record_progress(path, "mine", LessonProgress("b", one))
    record_progress(path, "mine", LessonProgress("a", {"a": StepResult(True, (right,))}))
    both = one | {"a": one["a"].changed(tries=(wrong, right))}
    assert read_progress(path) == before | {"mine": LessonProgress("a", both)}
