"""The Tune tab: the error against any numeric setting, and the folds one by one.

A family's `tuning.py` may have `automatic`, the number that a setting's word stands for, and
`under_mouse`, a panel whose plot and layers show what happens at a position.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.errors import InputError
from engine.core.wording import counted, percent, sample_note
from engine.insight.panel import (
    Button,
    Choice,
    Control,
    Number,
    Panel,
    Playback,
    Plot,
    Question,
    Reply,
    Switch,
)
from engine.insight.validation.setting_axis import (
    MOST_COUNTED,
    SettingAxis,
    is_count,
    numbers_for,
    tunable,
)
from engine.insight.validation.tune_charts import curve_chart, fold_chart
from engine.pipeline.sweep import Errors, Sweep, Value, sample_size
from engine.pipeline.training import Fit
from engine.settings.setting import Setting


def show(question: Question) -> Panel:
    fit, options = question.fit, question.options
    settings, offered = fit.model.settings, tunable(fit.model.settings)
    setting = next((each for each in offered if each.name == options.setting), offered[0])
    size = len(fit.training) if options.all_points else sample_size(fit.training)
    others = fit.model.settings_in_use.changed({setting.name: setting.default, "hold": ""})
    key = fit.data, others, setting, size, question.outcome.code_revision
    sweep = question.remembered("sweep", lambda: Sweep(fit, setting, size), key)
    # The mouse asks many times a second, and changes none of this.
    state = sweep, fit, options
    panel = question.remembered("panel", lambda: _panel(question, sweep, setting), state)
    if panel.is_unfinished:
        del question.memory["panel"]
    fold = int(panel.readings["fold"]) - 1
    if fold >= 0:
        value = settings[setting]
        fit = question.remembered("fold", lambda: sweep.fitted(value, fold), (sweep, value, fold))
        panel = _with_fold(panel, sweep, fit, fold)
    under_mouse = settings.family.find("tuning.under_mouse")
    if under_mouse is None or question.position is None:
        return panel
    here: Panel = under_mouse(fit, question.outcome.plane, question.position)
    (curve, folds), (plot,) = panel.parts, here.parts
    assert isinstance(folds, Plot)
    assert isinstance(plot, Plot)
    parts = curve, folds._replace(chart=plot.chart)
    return replace(
        panel, parts=parts, layers=here.layers, readings={**panel.readings, **here.readings}
    )


def _panel(question: Question, sweep: Sweep, setting: Setting[Any]) -> Panel:
    fit, options, count = question.fit, question.options, len(sweep.sizes)
    current, find = fit.model.settings[setting], fit.model.settings.family.find("tuning.automatic")
    automatic = find and question.remembered("word", lambda: find(setting, fit), (fit, setting))
    points = len(sweep.data) - int(sweep.sizes.max())
    # After a change of family, the largest value may be that of a setting that has gone.
    is_meant = options.setting == setting.name or (options.setting is None and is_count(setting))
    numbers = numbers_for(setting, options.largest if is_meant else None, points, automatic)
    axis = SettingAxis.of(setting, numbers, current, automatic)
    words = [value for value in axis.places if value not in numbers and value != current]
    key = sweep, current, numbers
    tasks = question.remembered("tasks", lambda: sweep.tasks(numbers, [current, *words]), key)
    done = len(question.gradually("done", tasks, sweep.do, key)) / len(tasks)
    found = {value: errors for value in axis.places if (errors := sweep.errors(value))}
    if done == 1 and not found:
        raise InputError(sweep.refusals[current])
    # A value that cross-validation chooses is a way to tune, and not one of the candidates.
    rivals = {v: e for v, e in found.items() if v != current or fit.chosen[setting] == current}
    best = _best(rivals, setting) if done == 1 and rivals else None
    fold = count if options.fold == "end" or current in sweep.refusals else options.fold
    fold, here = min(fold, count), found.get(current)

    def use(value: Value | None) -> Reply:
        return Reply(settings={setting.name: value})

    def pick_fold(x: float, _: float) -> Reply:
        picked = min(max(round(x), 1), count) - 1
        return Reply({"fold": "end" if picked == fold else picked})

    curve = curve_chart(axis, found, current, best, sweep.has_small_folds)
    curve = replace(curve, caption=_caption(question, sweep, axis, found, done))
    folds = fold_chart(sweep.by_fold(current), here, fold)
    titles = {each.name: each.label for each in tunable(fit.model.settings)}
    readings = {
        "setting": [*titles].index(setting.name),
        "value": axis.number(current),
        "largest": numbers[-1],
        "folds": count,
        "fold": (fold + 1) % (count + 1),
    }
    if here is not None:
        on_curve = found.get(axis.number(current), here) if current not in rivals else here
        readings |= {"training_error": here.training, "cv_error": here.crossed}
        readings |= {"spread": here.spread, "curve_error": on_curve.crossed}
    if best is not None:
        readings |= {"best_value": axis.number(best), "best_error": found[best].crossed}
    help = "Use the value with the lowest cross-validated error."
    controls = [
        Choice("setting", "Setting", "The setting to chart.", titles, setting.name),
        Button("Use best", help, use(best), enabled=best not in (None, current)),
        *_range_controls(question, setting, numbers[-1]),
        Playback("fold", fold, count, "Folds"),
    ]
    parts = (
        Plot("Error", curve, 5, lambda x, _: use(axis.nearest(x)), "Click to use a value."),
        Plot("Folds", folds, 2, pick_fold, "Click to see a fold on the canvas.", False),
    )
    title = f"{fit.model.settings.family.title}: error against {setting.label}"
    figure = [replace(curve, title=title), replace(folds, caption=f"At {axis.named(current)}.")]
    return Panel(controls, parts, figure=lambda: figure, readings=readings, is_unfinished=done < 1)


def _best(found: dict[Value, Errors], setting: Setting[Any]) -> Value:
    """Of several that tie, the smallest whole number, or else the one in the middle."""
    lowest = min(errors.crossed for errors in found.values())
    tied = [value for value, errors in found.items() if errors.crossed == lowest]
    return tied[0 if setting.kind is int else len(tied) // 2]


def _range_controls(question: Question, setting: Setting[Any], last: float) -> list[Control]:
    def chart_up_to(largest: float) -> Reply:
        return Reply({"setting": setting.name, "largest": round(largest)})

    controls: list[Control] = []
    if is_count(setting):
        help, bounds = "The largest value on the chart.", (2, MOST_COUNTED)
        controls.append(Number("Largest", help, last, bounds, chart_up_to, prefix="up to "))
    if sample_size(question.fit.training) < len(question.fit.training):
        help = "Use every training point in place of a sample. This can be slow."
        controls.append(Switch("all_points", "All points", help, question.options.all_points))
    return controls


def _caption(
    question: Question, sweep: Sweep, axis: SettingAxis, found: dict[Value, Errors], done: float
) -> str:
    fit = question.fit
    current, said = fit.model.settings[axis.setting], []
    if here := found.get(current):
        said.append(
            f"Error at {axis.named(current)}: {percent(here.training)} training, "
            f"{percent(here.crossed)} ± {percent(here.spread)} cross-validated."
        )
        said += ["Each fold makes its own choice."] * (fit.chosen[axis.setting] != current)
    elif (accuracy := question.outcome.accuracy()) is not None:
        said.append(f"The model in use gets {percent(1 - accuracy)} of its training points wrong.")
    if note := sample_note(len(sweep.data), len(fit.training)):
        said.append(note)
    if done < 1:
        said.append(f"Working: {int(100 * done)}%.")
    elif len(found) > 1 and len(set(found.values())) == 1:
        said.append("Every value gives the same errors here.")
    if refused := [value for value in axis.places if value in sweep.refusals]:
        said.append(f"No result for {axis.named(refused[0])}. {sweep.refusals[refused[0]]}")
    return " ".join(said)


def _with_fold(panel: Panel, sweep: Sweep, fit: Fit, fold: int) -> Panel:
    """`fit` is the model that never saw the fold."""
    rows = np.flatnonzero(sweep.dealt == fold)
    held = sweep.data.subset(rows)
    wrong = np.count_nonzero(fit.model.predict(held.points).labels != held.labels)
    title = f"Fold {fold + 1:,} of {len(sweep.sizes):,}: "
    title += f"{wrong:,} wrong of {counted(len(rows), 'held-out point')}"
    readings = {**panel.readings, "fold_error": wrong / len(rows)}
    shown = replace(panel, model=fit.model, focus=sweep.rows[rows], hides_marks=True)
    return replace(shown, title=title, readings=readings)
