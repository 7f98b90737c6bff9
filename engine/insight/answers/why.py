"""Why this class? The arithmetic that leads from one position to the model's answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.special import sigmoid
from engine.core.wording import counted
from engine.features.plane import Plane, Position
from engine.insight.answers.probe import Probe, Working
from engine.insight.bars import share_chart
from engine.insight.sheet import NOTHING, Cell, chance, figure, unitless
from engine.model.rules import Ambiguity
from engine.model.strategies import OneVsOne
from engine.pipeline.outcome import Outcome
from engine.pipeline.training import Fit


def one_vs_rest(probe: Probe) -> Working:
    scores, name = probe.scores, probe.classes[probe.winner].name
    says_yes = scores.says_yes[:, 0]
    # With C − 1 models, the last class has none.
    blank = [NOTHING] * (len(probe.classes) - len(says_yes))
    columns: dict[Cell, Sequence[str]] = {}
    family, model = probe.fit.model.settings.family, probe.fit.model
    layers = own_layers(probe) if (own_layers := family.find("why.duel_layers")) else ()
    if written := family.find("why.duel_sums"):
        columns[Cell("Score", help="Its own model's sum. Above 0 is a yes.")] = (
            written(probe) + blank
        )
    words = (1,) if columns else ()
    if model.has_probabilities:
        own = [chance(share) for share in sigmoid(scores.log_odds[:, 0])]
        belief = Cell("P(yes)", help="This class against the rest: its own model's belief.")
        columns[belief] = own + blank
    columns[Cell("Says")] = ["yes" if yes else "no" for yes in says_yes] + blank
    unclaimed = "the last class takes it" if blank else "the least firm no wins"
    text = {
        Ambiguity.NONE: f"Only the model of “{name}” says yes.",
        Ambiguity.UNCLAIMED: f"Unclaimed: no model says yes, so {unclaimed}.",
        Ambiguity.CONTESTED: f"Contested: {says_yes.sum()} models say yes, so the surest wins.",
    }[probe.ambiguity]
    if model.has_probabilities:
        text += " The probabilities are P(yes), scaled to add up to 1."
        text += " The last class counts as 1 less the highest." * bool(blank)
    return Working(text, probe.sheet(columns, words), probe.chart, layers)


def one_vs_one(probe: Probe) -> Working:
    strategy, scores, classes = probe.fit.model.classifier.strategy, probe.scores, probe.classes
    assert isinstance(strategy, OneVsOne)
    votes, beaten = strategy.votes(scores)[:, 0], [list[str]() for _ in classes]
    for (positive, negative), yes in zip(strategy.duels, scores.says_yes[:, 0], strict=True):
        assert negative is not None
        winner, loser = (positive, negative) if yes else (negative, positive)
        beaten[winner].append(classes[loser].name)
    confidence = "The margins of its wins less those of its losses. It breaks a tie in the votes."
    columns: dict[Cell, Sequence[str]] = {
        Cell("Beats"): [", ".join(names) or NOTHING for names in beaten],
        Cell("Votes"): [f"{count:.0f}" for count in votes],
        Cell("Confidence", help=confidence): [
            unitless(c) for c in strategy.confidence(scores)[:, 0]
        ],
    }
    text = (
        f"Each of the {len(strategy.duels)} pairs has one vote. "
        f"“{classes[probe.winner].name}” wins {votes.max():.0f} of its {len(classes) - 1} pairs."
    )
    if probe.ambiguity == Ambiguity.TIED:
        others = counted(int((votes == votes.max()).sum()) - 1, "other")
        text += f" It is tied with {others}, so the summed confidence decides."
    chart = share_chart("Votes", classes, votes / (len(classes) - 1), [f"{v:.0f}" for v in votes])
    return Working(text, probe.sheet(columns, (1,)), chart)


def highest_score(probe: Probe) -> Working:
    """For a family that shows no arithmetic of its own."""
    what = "probability" if probe.fit.model.has_probabilities else "score"
    text = probe.unless_threshold(f"The class with the highest {what} wins.")
    return Working(text, probe.sheet({}), probe.chart)


def _with_threshold(probe: Probe, working: Working) -> Working:
    if (threshold := probe.fit.model.threshold) is None:
        return working
    second, share, digits = probe.classes[1].name, float(probe.per_class[1]), 3
    # Enough digits to show on which side it is.
    while digits < 9 and float(f"{share:.{digits}g}") == threshold:
        digits += 1
    text = (
        f"P({second}) = {figure(share, digits)} is {'above' if probe.winner else 'not above'} the "
        f"threshold {figure(threshold, 12)}, so “{probe.classes[probe.winner].name}” wins."
    )
    return replace(working, text=f"{working.text} {text}".strip())


@dataclass(frozen=True, eq=False)
class Explanation:
    probe: Probe
    working: Working


def explain(fit: Fit, plane: Plane, position: Position, typed: Floats | None = None) -> Explanation:
    """A `typed` point appears at the `position`, and is explained on the slice through itself."""
    model, own_plane = fit.model, plane
    if typed is not None:
        along = plane.point_at(position)[0] - plane.origin
        own_plane = replace(plane, origin=typed - along)
    probe, strategy = Probe(fit, own_plane, position, typed), model.classifier.strategy
    if not len(fit.training):
        text = "An opened model gives its answer without the arithmetic."
        working = Working(text, probe.sheet({}), probe.chart)
    elif strategy is None:
        working = (model.settings.family.find("why.working") or highest_score)(probe)
    else:
        working = (one_vs_one if isinstance(strategy, OneVsOne) else one_vs_rest)(probe)
    working = _with_threshold(probe, working)
    if typed is not None and Probe(fit, plane, position).winner != probe.winner:
        remark = "These values lie off the canvas's slice, which has another class at the pin."
        working = replace(working, text=f"{working.text} {remark}")
    # What a family draws takes the plane to be flat.
    return Explanation(probe, replace(working, layers=()) if plane.has_bands else working)


def fit_of(outcome: Outcome) -> Fit:
    """For an opened model, a fit to no points."""
    model, data = outcome.model, outcome.data
    assert model is not None
    return outcome.fit or Fit(model, data, np.zeros(0, bool), data, model.settings, (), {}, 0.0, ())
