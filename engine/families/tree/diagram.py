"""The tree as a picture: a few levels around one node, or an outline of the whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.charts.chart import Area, Chart, Layer, Line, Text
from engine.core.arrays import Ints
from engine.core.polygons import box
from engine.data.styles import ClassStyle
from engine.families.tree.trees import Trees
from engine.families.tree.wording import Wording
from engine.features.plane import Bounds
from engine.insight.bars import breadth, short

_LEVELS = 3
# About how many letters fit across the diagram.
_LETTERS = 62
_BAR, _TEXT = 0.1, 0.42
_MOST_OUTLINED, _THINNEST = 60, 1 / 500

# A chart, and the node that a click at (x, y) means.
Picture = tuple[Chart, Callable[[float, float], int]]


@dataclass(frozen=True, eq=False)
class Diagram:
    """`lit` is the probe's path."""

    tree: Trees
    styles: Sequence[ClassStyle]
    chosen: int
    lit: frozenset[int]

    def close_up(self, wording: Wording) -> Picture:
        """The chosen node among those just above and below it."""
        tree, path = self.tree, self.tree.path(self.chosen)
        above = _LEVELS - bool(tree.is_split[self.chosen])
        top_depth = max(0, len(path) - 1 - above)
        top, places = path[top_depth], dict[int, tuple[float, int, float]]()
        self._place(top, 0, 0.0, 1.0, places)
        layers: list[Layer] = []
        for node, (x, depth, _) in places.items():
            if node != top:
                parent = int(tree.parents[node])
                layers.append(
                    self._edge(node, (places[parent][0], x), (1 - depth - _BAR, -depth + _TEXT))
                )
        for node, (x, depth, room) in places.items():
            layers += self._node(node, x, -depth, room, wording, depth == _LEVELS)
        if tree.is_split[top]:
            for child, word in ((top + 1, "yes"), (top + int(tree.skip[top]), "no")):
                layers.append(Text((places[top][0] + places[child][0]) / 2, -0.3, word, "faint"))
        if top_depth:
            x, parent = places[top][0], path[top_depth - 1]
            side = int(x > 0.5)
            layers.append(Text(1 - side, 0.3, f"↑ {top_depth} more", "faint", (1 - side, 0.5)))
            places[parent] = (1.0 - side, 0, 0.0)

        def nearest(x: float, y: float) -> int:
            return min(
                places, key=lambda n: np.hypot(6 * (places[n][0] - x), 0.15 - places[n][1] - y)
            )

        bounds = Bounds(-0.01, 1.01, -_LEVELS - 0.22, 0.55)
        return Chart(tuple(layers), bounds=bounds, show_axes=False), nearest

    def _place(
        self,
        node: int,
        depth: int,
        left: float,
        right: float,
        places: dict[int, tuple[float, int, float]],
    ) -> None:
        """Note each node's middle, depth and width. A branch gets the room that its words need."""
        places[node] = (left + right) / 2, depth, right - left
        if depth < _LEVELS and self.tree.is_split[node]:
            yes, no = node + 1, node + int(self.tree.skip[node])
            first, second = self._need(yes, depth + 1), self._need(no, depth + 1)
            cut = left + (right - left) * first / (first + second)
            self._place(yes, depth + 1, left, cut, places)
            self._place(no, depth + 1, cut, right, places)

    def _need(self, node: int, depth: int) -> float:
        if depth == _LEVELS or not self.tree.is_split[node]:
            return 1 + (depth < _LEVELS) / 3
        return sum(
            self._need(child, depth + 1) for child in (node + 1, node + self.tree.skip[node])
        )

    def _edge(self, child: int, x: tuple[float, float], y: tuple[float, float]) -> Line:
        colour, width = ("accent", 3.0) if child in self.lit else ("faint", 1.2)
        return Line(np.array(x), np.array(y), colour, width)

    def _node(
        self, node: int, x: float, y: float, room: float, wording: Wording, is_lowest: bool
    ) -> list[Layer]:
        """Its question or its class, over a bar of its points' classes."""
        tree, letters, half = self.tree, int(room * _LETTERS), min(0.4 * room, 0.07)
        if not tree.is_split[node]:
            count = f"{tree.sizes[node]:,}"
            name = self.styles[wording.winners(tree, np.array([node]))[0]].name
            has_room = letters >= len(count) + 2 + min(4, breadth(name))
            text = f"{short(name, letters - len(count) - 2)}: {count}" if has_room else name
        elif is_lowest:
            text = f"+{(tree.end(node) - node) // 2:,}"
        else:
            text = wording.condition(tree, node)
            if (excess := breadth(text) - letters) > 0:
                term = wording.terms[tree.feature[node]]
                name = term.indicates[0] if term.indicates else term.name
                text = text.replace(name, _abridged(name, max(4, breadth(name) - excess)), 1)
            letters = breadth(text)
        colour = "accent" if node == self.chosen else "faint" if text[0] == "+" else "ink"
        layers: list[Layer] = [Text(x, y + _BAR, short(text, max(letters, 4)), colour, (0.5, 1))]
        edges = x - half + 2 * half * np.r_[0, tree.shares(node).cumsum()]
        for label in np.flatnonzero(tree.counts[:, node]).tolist():
            corners = box(edges[label], edges[label + 1], y - _BAR, y + _BAR)
            layers.append(Area(*corners, self.styles[label].colour, 0.95))
        if node == self.chosen:
            layers.append(_frame(x - half, x + half, y - _BAR, y + _BAR))
        return layers

    def outline(self, wording: Wording) -> Picture:
        """A row per depth, in which each node is as wide as its share of the points."""
        tree = self.tree
        widths, lefts = tree.sizes / tree.sizes[0], np.zeros(len(tree.sizes))
        rows: list[Ints] = [tree.roots]
        for splits in tree.levels[:_MOST_OUTLINED]:
            lefts[tree.children(splits)] = np.r_[lefts[splits], lefts[splits] + widths[splits + 1]]
            rows.append(tree.children(splits))
        nodes = np.concatenate(rows)
        depths = np.arange(len(rows)).repeat(list(map(len, rows)))
        drawn = (widths[nodes] >= _THINNEST) | (len(nodes) < 1_000)
        winners, layers = wording.winners(tree, nodes), list[Layer]()
        for label, style in enumerate(self.styles):
            own = np.flatnonzero(drawn & (winners == label))
            left, width, top = lefts[nodes[own], None], widths[nodes[own], None], depths[own, None]
            x = left + (width - np.minimum(width / 4, 0.004)) * [0, 1, 1, 0, np.nan]
            y = -top + np.array([-0.43, -0.43, 0.43, 0.43, np.nan])
            layers += [Area(x.ravel(), y.ravel(), style.colour, 0.75)] * bool(len(own))
        if lit := sorted(self.lit)[: len(rows)]:
            layers.append(
                Line(lefts[lit] + widths[lit] / 2, -np.arange(0.0, len(lit)), "accent", 2.5)
            )
        if (depth := len(tree.path(self.chosen)) - 1) < len(rows):
            left, width = lefts[self.chosen], widths[self.chosen]
            layers.append(_frame(left, left + width, -depth - 0.5, -depth + 0.5))

        def nearest(x: float, y: float) -> int:
            outside = (np.abs(lefts[nodes] + widths[nodes] / 2 - x) - widths[nodes] / 2).clip(0)
            return int(nodes[(50 * outside + np.abs(depths + y)).argmin()])

        title = f"The first {len(rows)} levels" * (len(tree.levels) > _MOST_OUTLINED)
        bounds = Bounds(-0.01, 1.01, 0.4 - max(len(rows), 4), 0.6)
        return Chart(tuple(layers), title, bounds=bounds, show_axes=False), nearest


def _abridged(name: str, most: int) -> str:
    """Names such as "petal length" and "petal width" often differ only at the end."""
    head = (most - 1) // 3
    return name if len(name) <= most else f"{name[:head]}…{name[head + 1 - most :]}"


def _frame(left: float, right: float, bottom: float, top: float) -> Line:
    x, y = box(left, right, bottom, top)
    return Line(np.r_[x, x[0]], np.r_[y, y[0]], "ink", 2.0)
