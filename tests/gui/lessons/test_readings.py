"""What each tab declares for lessons, against what its inspector gives and takes."""

import re

import msgspec

from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.insight.tab_choice import all_tabs, tabs_for
from engine.optimise.settings import SOLVER
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from gui.state.work import Provenance

# What it takes to get all of a tab's readings: classes, settings and options.
TRIALS = {
    "training": [(2, {}, {"race": True, "against": "passes", "step": 1})],
    "surface": [(2, {}, {"start": (1.0, 2.0), "zoom": 2.0, "pair": (2, 1)})],
    "hand": [(2, {}, {"carry_on": True}), (2, {"algorithm": "svm", "kernel": "linear"}, {})],
    "equation": [(3, {}, {"show": "derivatives", "of_class": 1})],
    "binaries": [(3, {"strategy": "ovr"}, {"selected": 1, "worst_first": True})],
    "strategies": [(3, {"strategy": "ovr"}, {})],
    "scores": [(2, {}, {"basis": "cv", "cell": (0, 1)})],
    "compare": [(2, {"test_share": 0.3}, {"pins": ({"algorithm": "lda"},)})],
    "tune": [(2, {"algorithm": "knn"}, {"fold": 0})],
    "variance": [(2, {}, {"refits": 5})],
    "margins": [(2, {"kernel": "linear"}, {})],
    "forest": [(2, {"trees": 5}, {"tree": 0})],
}


def test_each_tab_declares_its_readings_and_tells_its_options(window, settle, qtbot, monkeypatch):
    monkeypatch.setattr("engine.insight.solvers.descent.RIVAL_SECONDS", 60.0)
    window.present(True)
    for tab in all_tabs().values():
        if tab.key != "points":
            check(window, settle, qtbot, tab)


def check(window, settle, qtbot, tab):
    given = set()
    for classes, changes, options in TRIALS.get(tab.key, [(2, {}, {})]):
        candidates = (Settings(**{"algorithm": name, **changes}) for name in FAMILIES)
        settings = next(each for each in candidates if tab in tabs_for(each))
        recipe = Recipe("blobs", 40, 0.9, classes)
        window.workspace.document.load("", generate(recipe), settings, source=Provenance(recipe))
        settle()
        inspector = window.inspectors.open_tab(tab.key)
        inspector.configure(**options)
        settle()
        window.workspace.overlays.set_hover((0.0, 0.0))
        qtbot.waitUntil(lambda: window.lessons_menu.player.arranger.is_at_rest)
        given |= {re.sub(r"_\d+$", "_N", name) for name in inspector.readings()}
        chosen = inspector.chosen_options()
        assert chosen.keys() == set(tab.options.__struct_fields__), tab.key
        msgspec.convert(chosen, tab.options)
        assert all(chosen[name] == value for name, value in options.items() if name != "pins")
    # Without a race, only the chosen solver has readings.
    rivals = tuple(f"{solver}_" for solver in SOLVER.choices if solver != SOLVER.default)
    rivals += (f"{SOLVER.default}_finish",)
    idle = {name for name in tab.readings if name.startswith(rivals) and tab.key != "training"}
    assert given | idle == set(tab.readings), tab.key
