"""The Margins tab: what each point costs one binary machine, and who makes up a score."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Layer, Line
from engine.core.arrays import Floats, Ints, gather, sample_rows
from engine.core.polygons import box
from engine.core.special import log_sigmoid
from engine.core.wording import counted, sample_note
from engine.families.svm.contours import margin_lines
from engine.families.svm.machine import Machine, hinge, machine_of
from engine.families.svm.shares import Shares
from engine.features.plane import Bounds
from engine.insight.answers.probe import Probe
from engine.insight.bars import sheet_chart
from engine.insight.panel import Listing, Panel, Part, Plot, Question, Remark, Reply
from engine.insight.sheet import Sheet, figure
from engine.model.model import Model
from engine.model.strategies import Duel

_MOST_POINTS = 1000
# The multiplications that the tab may spend on the points, and as many again on the width.
_MOST_WORK = 2e9
_WIDEST_AXIS = 6.0
_TURNS = 6
_NO_PROBE = Sheet(["Shares of the score"], [["Click the chart, or pin a probe on the canvas."]])


@dataclass(frozen=True, eq=False)
class _PointMargins:
    """y·f(x) of the sampled `rows` of a binary model's points, which are those in `own`."""

    model: Model
    rows: Ints
    labels: Ints
    margins: Floats
    own: Ints
    width: float | None


def panel(question: Question) -> Panel:
    fit, plane, choice = question.fit, question.outcome.plane, question.part_choice
    strategy = fit.model.classifier.strategy
    found = question.remembered("margins", lambda: _margins(question, choice.value))
    machine, losses = machine_of(found.model.classifier), _loss_chart(found)

    def probe_nearest(margin: float, _: float) -> Reply:
        row = found.rows[np.abs(found.margins - margin).argmin()]
        u, v = question.outcome.positions[:, row]
        return Reply(probe=(float(u), float(v)))

    help = "Click to put the probe on the point with that margin."
    parts: list[Part] = [Plot("Loss against margin", losses, 3, probe_nearest, help)]
    layers, charts = list[Layer](), [losses]
    if strategy is not None and not plane.is_line:
        lines = margin_lines(found.model, plane, question.bounds)
        layers += [
            replace(line, width=2.0, dashed=False) for line in lines if isinstance(line, Line)
        ]
    if question.position is None:
        parts.append(Listing("Shares of the score", _NO_PROBE, 2))
    else:
        shares = Shares(found.model, Probe(fit, plane, question.position))
        parts.append(Listing("Shares of the score", shares.sheet, 2))
        layers += shares.layers
        charts.append(sheet_chart("Shares of the score", shares.sheet, ""))
    readings = {"inside_margin": float(machine.is_inside.sum())}
    return Panel(
        [choice, Remark(_summary(found, machine))],
        parts,
        tuple(layers),
        found.own if len(found.own) < len(fit.training) else None,
        figure=lambda: charts,
        readings=readings | ({} if found.width is None else {"margin_width": found.width}),
    )


def _margins(question: Question, part: int) -> _PointMargins:
    model, data = question.fit.model, question.outcome.data
    rows, strategy = np.flatnonzero(~question.outcome.is_test), model.classifier.strategy
    classes, duel = model.present.searchsorted(data.labels[rows]), Duel(1, 0)
    if strategy is not None:
        model, duel = model.binary(part), strategy.duels[part]
    own, machine = duel.rows(classes), machine_of(model.classifier)
    affordable = int(_MOST_WORK / (machine.width * (100 + len(machine.vectors))))
    shown = own[sample_rows(len(own), min(_MOST_POINTS, max(50, affordable)))]
    labels = (classes[shown] == duel.positive).astype(int)
    values = machine.values(model.transform(gather(data.points, rows[shown])))[0]
    is_affordable = machine.kernel.kind == "linear" or len(machine.labels) <= affordable
    width = _width(model, machine) if is_affordable else None
    return _PointMargins(model, rows[shown], labels, values * (2 * labels - 1), rows[own], width)


def _in_own_units(model: Model, machine: Machine) -> bool:
    """Whether the margin is a strip that a ruler could measure among the points."""
    return machine.kernel.kind == "linear" and len(model.steps) == 1 and model.settings.keeps_angles


def _width(model: Model, machine: Machine) -> float:
    unit = float(model.scale.spread[0]) if _in_own_units(model, machine) else 1.0
    norm = float(machine.norms[0])
    return 2 * unit / norm if norm else np.inf


def _summary(found: _PointMargins, machine: Machine) -> str:
    inside = int(machine.is_inside.sum())
    text = (
        f"{counted(len(machine.labels), 'support vector')}: "
        f"{len(machine.labels) - inside:,} on the margin, {inside:,} inside."
    )
    if found.width is not None:
        units = " in the kernel's space"
        if machine.kernel.kind == "linear":
            units = "" if _in_own_units(found.model, machine) else " in the scaled features"
        text += f" Width 2/‖w‖ = {figure(found.width)}{units}."
    return text


def _loss_chart(found: _PointMargins) -> Chart:
    """Points beyond the ends of the axis are drawn at those ends."""
    margins = found.margins.clip(-_WIDEST_AXIS, _WIDEST_AXIS)
    low, high = min(margins.min(), -1.0) - 0.3, max(margins.max(), 2.0) + 0.3
    x, bends, top = np.linspace(low, high, 100), np.array([low, 1, high]), 1.05 - low
    layers: list[Layer] = [
        Area(*box(-1, 1, 0, top), "faint", 0.12),
        Line(x, -log_sigmoid(x), "faint", 1.5, True, "logistic"),
        Line(bends, hinge(bends), "ink", 1.5, label="hinge"),
    ]
    # The classes take turns, so that neither buries the other.
    for turn, label in itertools.product(range(_TURNS), range(2)):
        style, own = found.model.classes[found.model.present[label]], margins[found.labels == label]
        own = own[turn::_TURNS]
        layers.append(Dots(own, hinge(own), style.colour, style.marker, 3.6))
    name = "margin y·f(x)"
    if beyond := int((margins != found.margins).sum()):
        name += f"; {beyond:,} beyond ±{_WIDEST_AXIS:g} at the ends"
    bounds = Bounds(low, high, -0.08 * top, top)
    caption = sample_note(len(margins), len(found.own))
    return Chart(tuple(layers), x_label=name, y_label="loss", bounds=bounds, caption=caption)
