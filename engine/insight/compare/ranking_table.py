"""A ranking in words, as a figure, and as readings for lessons."""

from typing import Any, NamedTuple

import numpy as np

from engine.charts.chart import Area, Chart, Layer, Line, Text
from engine.core.polygons import box
from engine.core.wording import percent, sample_in_words
from engine.features.plane import Bounds
from engine.insight.bars import breadth, short
from engine.insight.compare.comparison import effective
from engine.insight.compare.ranking import Entrant, Ranking, Score
from engine.insight.sheet import duration
from engine.insight.tabs import ranking_reading
from engine.settings.setting import Setting
from engine.settings.settings import SETTINGS, Settings

# In the figure, in letters.
_LONGEST_NAME, _BAR, _ACCURACY, _TIME = 64, 24, 18, 9


class Row(NamedTuple):
    """`note` has the settings, or says why there is no score. `help` lists every setting."""

    algorithm: str
    title: str
    note: str
    help: str
    score: Score | None
    rank: str = ""
    accuracy: str = ""
    time: str = ""


def rows(ranking: Ranking, order: str) -> list[Row]:
    """Those with a score come first, then those that wait for one."""
    found, ranks = [], ranking.ranks
    for name, entry in ranking.entries.items():
        settings, score = entry.settings, entry.score
        every = [_worded(SETTINGS[key], value) for key, value in effective(settings).items()]
        note = entry.reason or _note(entry, ranking)
        row = Row(name, settings.family.title, note, ", ".join(every), score)
        if score is not None:
            accuracy = f"{percent(score.accuracy)} ± {100 * score.spread:.1f}"
            row = row._replace(rank=str(ranks[name]), accuracy=accuracy)
            row = row._replace(time=duration(score.seconds))
        found.append(row._replace(accuracy="…") if entry.is_waiting else row)

    def place(row: Row) -> tuple[int, float]:
        if row.score is None:
            return 1, not ranking.entries[row.algorithm].is_waiting
        return 0, row.score.seconds if order == "time" else -row.score.accuracy

    return sorted(found, key=place)


def _worded(setting: Setting[Any], value: object) -> str:
    """Here a choice has no other beside it to show what it is a choice of."""
    is_bare = setting.choices and not setting.titled(value)
    return f"{setting.label}: " * bool(is_bare) + setting.worded(value)


def _note(entry: Entrant, ranking: Ranking) -> str:
    """The main settings and all that were changed, and any order that the model assumes."""
    settings, family, data = entry.settings, entry.settings.family, ranking.sample
    words = []
    for name, value in effective(settings).items():
        setting = SETTINGS[name]
        is_named = setting in family.main_settings or value != setting.default
        if is_named and setting not in (Settings.algorithm, Settings.scale):
            words.append(_worded(setting, value))
    names = [short(data.class_names[index]) for index in np.flatnonzero(data.counts)]
    if family.ranks_classes and len(names) > 2 and data.order_known:
        names = names if len(names) <= 4 else [*names[:2], "…", names[-1]]
        words.insert(0, "assumes the order " + " < ".join(names))
    return ", ".join(filter(None, words))


def summary(ranking: Ranking) -> str:
    noun = "training point" if ranking.outcome.is_test.any() else "point"
    points = sample_in_words(len(ranking.sample), ranking.training_rows, noun)
    spread = "standard error" if ranking.has_small_folds else "spread"
    return f"Accuracy in {ranking.folds:,} folds of {points}, ± its {spread}, and the time taken."


def ranking_chart(ranking: Ranking, order: str) -> Chart:
    """A bar for each accuracy, from 0 to 100%, with a whisker for its spread."""
    table = rows(ranking, order)
    names = [f"{row.title} ({row.note})" if row.note else row.title for row in table]
    scored = [breadth(name) for name, row in zip(names, table, strict=True) if row.score]
    left = min(max(scored, default=_LONGEST_NAME), _LONGEST_NAME) + 1
    width = left + _BAR + _ACCURACY + _TIME
    layers: list[Layer] = []
    for index, (name, row) in enumerate(zip(names, table, strict=True)):
        y, score = -index, row.score
        if score is None:
            text = short(f"{row.title}: {row.note}", width)
            layers.append(Text(0, y, text, "faint", (0, 0.5)))
            continue
        shares = score.accuracy + score.spread * np.array([-1, 0, 1])
        ends = left + _BAR * shares.clip(0, 1)
        layers += [
            Text(-0.5, y, row.rank, anchor=(1, 0.5)),
            Text(0, y, short(name, _LONGEST_NAME), anchor=(0, 0.5)),
            Area(*box(left, left + _BAR, y - 0.3, y + 0.3), "faint", 0.12),
            Area(*box(left, ends[1], y - 0.3, y + 0.3), "accent", 0.5),
            Line(ends, np.full(3, y), width=2),
            Text(width - _TIME, y, row.accuracy, anchor=(1, 0.5)),
            Text(width, y, row.time, anchor=(1, 0.5)),
        ]
    spare = max(0, 6 - len(table)) / 2
    bounds = Bounds(-5, width + 1, 0.3 - len(table) - spare, 0.7 + spare)
    title, caption = "Every algorithm, cross-validated", summary(ranking)
    return Chart(tuple(layers), title, bounds=bounds, show_axes=False, caption=caption)


def readings(ranking: Ranking) -> dict[str, float]:
    scores, ranks = ranking.scores, ranking.ranks
    found: dict[str, float] = {"ranked": len(scores), "waiting": len(ranking.waiting)}
    found["rows"] = len(ranking.sample)
    for name, score in scores.items():
        own = {**vars(score), "rank": ranks[name]}
        found |= {ranking_reading(key, name): value for key, value in own.items()}
        # Until all are in, any quick one would be the best for a moment.
        if not ranking.waiting and name == ranking.outcome.settings.algorithm:
            found |= own
        if not ranking.waiting and ranks[name] == 1:
            found["best_accuracy"] = score.accuracy
    return found
