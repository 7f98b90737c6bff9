"""In words and as a table: how far each solver has come, and how its run ends."""

from dataclasses import replace

import numpy as np

from engine.core.wording import counted
from engine.data.notices import Notice
from engine.insight.sheet import Cell, Sheet, figure
from engine.insight.solvers.descent import RIVAL_SECONDS, SOLVER_TITLES
from engine.insight.solvers.race import FINISH_SHARE, SOLVER_STYLES, Race, unsafe_setting
from engine.optimise.nonconvex import newton_variant
from engine.optimise.settings import LOSS_TOTAL, SOLVER
from engine.optimise.solvers import points_per_step

_ENDINGS = {
    "converged": Cell("converged", help="It reached the optimum, to within its tolerance."),
    "stopped": Cell("stopped", help="It ran out of iterations, or there is no optimum to reach."),
    "diverged": Cell("diverged", help="Its steps overshoot, so the loss rises."),
    "running": Cell(
        "timed out", help=f"A rival gets {RIVAL_SECONDS} seconds. Choose it to see more."
    ),
    "unfinished": Cell("running", help="Its further steps are still being worked out."),
}
_ENDINGS_IF_NOT_CONVEX = _ENDINGS | {
    "converged": Cell("levelled off", help="Its loss stopped falling. Another may find a lower."),
    "stopped": Cell("stopped", help="It used up its iterations."),
}
_FINISH_LINE = f"a loss within {FINISH_SHARE:.1%} of the lowest"
_FINISHED = Cell("finished", help=f"From here on it has {_FINISH_LINE}.")
_HEADERS = {"iterations": "Steps", "passes": "Passes", "time": "ms"}


def results_sheet(race: Race, moment: int) -> Sheet:
    """A row per solver, with its loss until it finishes or ends. The chosen one stands out."""
    rows, endings = [], _ENDINGS if race.descent.loss.is_convex else _ENDINGS_IF_NOT_CONVEX
    for solver, run in race.runs.items():
        index, style = race.index(run, moment), SOLVER_STYLES[solver]
        loss = f"loss {figure(run.losses[index], 4)}"
        ending = endings[run.status]
        shown = (
            ending.text if endings is _ENDINGS else f"{ending.text} at {figure(run.losses[-1], 2)}"
        )
        ending = Cell(shown, help=f"{ending.help} It ends with {loss}.")
        last = len(run.losses) - 1
        if solver in race.finishes:
            last, ending = race.finishes[solver], _FINISHED
        elif race.finishes and run.status == "converged":
            ending = Cell("stopped", help=f"It met its own tolerance, but lacks {_FINISH_LINE}.")
        rows.append(
            (
                Cell(style.name, style, SOLVER_TITLES[solver] + unsafe_setting(run)),
                figure(run.measures[race.measure][min(index, last)]),
                ending if index >= last else loss,
            )
        )
    own = list(race.runs).index(race.descent.settings[SOLVER])
    return Sheet(("Solver", _HEADERS[race.measure], "State"), rows, strong=(own,))


def _ordinary_ending(race: Race) -> str:
    own, loss = race.own, race.descent.loss
    name, steps = SOLVER_TITLES[own.settings[SOLVER]], counted(int(own.iterations[-1]), "step")
    if own.is_unfinished:
        return f"{name} is being run again, to record its steps: {steps} so far."
    if race.finishes:
        return f"All have the same finish line: {_FINISH_LINE}. A ring marks where each crosses it."
    if loss.is_convex:
        passes = figure(own.measures["passes"][-1])
        return f"{name} converges in {steps}, for {passes} passes over the data."
    name += f" (here {newton_variant(loss)})" * (own.settings[SOLVER] == "newton")
    if own.status == "converged":
        return f"{name} levels off in {steps}. The loss is not convex: a new seed may do better."
    return f"{name} stops after {steps}. The loss is not convex: more steps or a new seed may help."


def verdict(race: Race) -> Notice:
    """How the chosen solver's run ends, and why."""
    own, settings = race.own, race.own.settings
    if not own.notices:
        text = _ordinary_ending(race)
        for solver, run in race.runs.items():
            if run.status == "diverged":
                text += f" {SOLVER_TITLES[solver]}{unsafe_setting(run)}, overshoots and diverges."
        return Notice("converged", text)
    notice = own.notices[0]
    if notice.kind != "diverged":
        return notice
    lowest = np.minimum.accumulate(own.losses)
    worst = int((own.losses - lowest).argmax())
    text = notice.text
    if worst:
        text += f" At worst it went from {figure(lowest[worst])} to {figure(own.losses[worst])}."
    if settings.applies("loss_total") and settings[LOSS_TOTAL] == "sum":
        count = points_per_step(settings, race.descent.loss.count)
        text += f" Summing makes the step {count:,} times as long."
    return replace(notice, text=text)
