"""Which inspectors there are for a model."""

from collections.abc import Sequence
from dataclasses import replace

from engine.insight.tabs import (
    BINARIES,
    COMPARE,
    PER_ALGORITHM,
    POINTS,
    RANKING,
    SCORES,
    STRATEGIES,
    TUNE,
    VARIANCE,
    WHY,
    ranking_reading,
)
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from engine.settings.tab import Tab

# The families import the tabs, which therefore cannot list them.
_BUILT_IN = [name for name, family in FAMILIES.items() if not family.code_setting()]
_RANKED = [ranking_reading(what, name) for what in PER_ALGORITHM for name in _BUILT_IN]
_RANKING = replace(RANKING, readings=(*RANKING.readings, *_RANKED))
_TUNED = [name for family in FAMILIES.values() for name in family.tune_readings]
_TUNE = replace(TUNE, readings=(*TUNE.readings, *_TUNED))
_ALWAYS = WHY, SCORES, _TUNE, VARIANCE, COMPARE, _RANKING, POINTS


def tabs_for(settings: Settings) -> list[Tab]:
    combined = [BINARIES] * (settings.strategy_in_use != "native")
    return [
        *settings.family.tabs,
        *combined,
        *[STRATEGIES] * settings.applies("strategy"),
        *_ALWAYS,
    ]


def grouped(tabs: Sequence[Tab]) -> dict[str, list[str]]:
    """The keys of the pages under each title, by the key of the tab that gives the title."""
    leaders = {key: tab.key for tab in tabs for key in tab.joined_by}
    groups: dict[str, list[str]] = {}
    for tab in tabs:
        groups.setdefault(leaders.get(tab.key, tab.key), []).append(tab.key)
    return groups


def all_tabs() -> dict[str, Tab]:
    own = [tab for family in FAMILIES.values() for tab in family.tabs]
    return {tab.key: tab for tab in (*own, BINARIES, STRATEGIES, *_ALWAYS)}
