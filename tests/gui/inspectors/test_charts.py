"""What the tabs give to an exported figure."""

import pytest

from engine.insight.bars import short


@pytest.fixture
def document(blobs):
    return blobs


@pytest.mark.parametrize(("algorithm", "panels"), [("logistic", 1), ("knn", 2)])
def test_wide_arithmetic_gets_the_whole_figure(window, document, settle, algorithm, panels):
    document.change_settings({"algorithm": algorithm})
    why = window.inspectors.open_tab("why")
    settle()
    assert len(why.charts()) == panels


@pytest.mark.parametrize("index", range(3))
def test_an_exported_curve_has_its_own_classs_equations(window, document, settle, index):
    tab = window.inspectors.open_tab("equation")
    tab.configure(of_class=index)
    settle()
    (chart,), names = tab.charts(), list(document.data.class_names)
    own = names.pop(index)
    assert chart.y_label.startswith(f"P({own})")
    sides = [line.partition(" = ")[0] for line in chart.caption.split("; ")]
    assert [side.replace(" ", "") for side in sides] == [f"log(P({own})/P({n}))" for n in names]
    tab.configure(step=1)
    settle()
    assert (chart.title, "step 1 of" in tab.charts()[0].title) == ("", True)


def test_chinese_characters_count_double_in_a_short_name():
    assert short("东北地区的样本", 8) == "东北地…"
    assert short("东北地区", 8) == "东北地区"
    assert short("versicolor", 8) == "versico…"
