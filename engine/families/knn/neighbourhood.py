"""Who votes at one position of the plane, and the metric's ball that holds them."""

from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Area, Chart, Dots, Guide, Layer
from engine.charts.look import RING_RADIUS
from engine.core.arrays import Floats, Ints
from engine.data.styles import ClassStyle
from engine.families.knn import METRIC
from engine.families.knn.fit import Neighbours
from engine.families.knn.search import distances_from, norm
from engine.families.knn.voting import TIE, Ballot, leaders
from engine.features.plane import Plane, Position
from engine.features.steps import Polynomial, transform
from engine.insight.bars import as_one_line, share_chart, short
from engine.insight.sheet import figure
from engine.pipeline.training import Fit

_MOST_SPOKES = 60
_MOST_RINGS = 500
# A multiple of eight, so that rays meet the corners of a square and of a diamond.
_RAYS = 192


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The native vote. `rows` of the training data come nearest first.

    `labels` and `winner` index into `classes`, which are those with points. Distances are in the
    data's own units, unless the model scales each feature, projects them or multiplies them.
    """

    classes: tuple[ClassStyle, ...]
    rows: Ints
    labels: Ints
    distances: Floats
    weights: Floats
    votes: Floats
    winner: int
    k: int
    is_slice: bool
    most_votes_win: bool
    layers: tuple[Layer, ...]

    @property
    def remarks(self) -> list[str]:
        """What the picture alone would leave puzzling."""
        remarks = []
        if len(self.rows) > self.k:
            remarks.append(f"{len(self.rows):,} points vote, as some tie for place {self.k:,}.")
        is_tied = np.count_nonzero(leaders(self.votes)) > 1
        if is_tied and self.most_votes_win:
            remarks.append("The vote is tied, so the nearest voter decides.")
        if self.is_slice:
            remarks.append("All features count, and the canvas shows a slice of the ball.")
        return remarks

    @property
    def chart(self) -> Chart:
        own, total = figure(self.votes[self.winner]), figure(self.votes.sum())
        title = f"{short(self.classes[self.winner].name)} wins, {own} of {total}"
        shares = self.votes / self.votes.sum()
        return share_chart(title, self.classes, shares, [figure(v) for v in self.votes])


def neighbourhood(fit: Fit, plane: Plane, position: Position) -> Neighbourhood:
    model, knn = fit.model, fit.model.classifier
    assert isinstance(knn, Neighbours)
    query = model.transform(plane.point_at(position))
    distances = distances_from(query, knn.features, knn.metric)
    radius = float(np.partition(distances, knn.k - 1)[knn.k - 1])
    rows = np.flatnonzero(distances <= radius * (1 + TIE))
    rows = rows[distances[rows].argsort(kind="stable")]
    labels = knn.labels[rows].astype(np.uint8)
    ballot = Ballot(distances[rows, None], labels[:, None], None, knn.classes, knn.k, knn.weighted)
    classes = model.trained_classes
    is_plain = model.threshold is None
    winner = int((ballot.winner if is_plain else model.classify(query)[0].labels)[0])
    layers = _ball_layers(ball(fit, plane, position, radius), plane, classes[winner].colour)
    if len(rows) <= _MOST_RINGS:
        places = plane.positions_of(fit.training.subset(rows))
        if len(rows) <= _MOST_SPOKES:
            spokes = [np.array([position, place]) for place in places.T]
            layers.append(as_one_line(spokes, "accent", 1.2))
        layers.append(Dots(places[0], places[1], "accent", "ring", RING_RADIUS))
    return Neighbourhood(
        classes,
        rows,
        labels,
        distances[rows] * _unit(fit),
        np.asarray(ballot.say(ballot.voters)[:, 0], float),
        ballot.votes[:, 0],
        winner,
        knn.k,
        len(model.encoding.names) > 2 and not model.settings.reduce,
        is_plain,
        tuple(layers),
    )


def _unit(fit: Fit) -> float:
    """What one unit of the model's distances is in the data's, if the two are alike."""
    model = fit.model
    is_plain = len(model.steps) == 1 and model.settings.keeps_angles
    return float(model.scale.spread[0]) if is_plain else 1.0


def ball(fit: Fit, plane: Plane, position: Position, radius: float) -> Floats:
    """A closed N × 2 outline of positions that the model holds to be `radius` from this one."""
    model, metric = fit.model, fit.model.settings[METRIC]
    linear = [step for step in model.steps if not isinstance(step, Polynomial)]
    # Steps of the data's own size survive being added to an origin far from zero.
    sizes = np.abs(plane.readout) @ (model.summary.high - model.summary.low)
    sizes[sizes == 0] = sizes.max() or 1.0
    ends = transform(
        linear, model.summary.mean + np.vstack([plane.axes * sizes[:, None], [0 * plane.origin]])
    )
    stretch = (ends[:, :2] - ends[:, 2:]) / sizes
    angles = np.array([0, np.pi, 0]) if plane.is_line else np.linspace(0, 2 * np.pi, _RAYS + 1)
    lengths = np.linalg.norm(stretch, axis=0)
    rays = np.stack([np.cos(angles), np.sin(angles)]) / np.where(lengths > 0, lengths, 1)[:, None]
    paces = norm(stretch @ rays, metric)
    far = radius / np.where(paces > 0, paces, np.inf)
    centre = np.array(position, float)[:, None]
    if len(linear) < len(model.steps):
        # Products of features only add to a distance, so the edge lies within the linear ball.
        near, query = np.zeros_like(far), model.transform(plane.point_at(position))
        for _ in range(24):
            middle = (near + far) / 2
            offsets = model.transform(plane.points(*(centre + rays * middle))) - query
            inside = norm(offsets, metric) <= radius
            near, far = np.where(inside, middle, near), np.where(inside, far, middle)
    outline: Floats = (centre + rays * far).T
    return outline


def _ball_layers(outline: Floats, plane: Plane, colour: str) -> list[Layer]:
    if plane.is_line:
        return [Guide("x", float(x), "ink") for x in outline[:2, 0]]
    return [Area(outline[:, 0], outline[:, 1], colour, 0.15), as_one_line([outline], "ink", 1.6)]
