"""A solver's run as the frames of an animation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.charts.chart import Chart
from engine.charts.scene import View, scene_chart
from engine.core.caching import cached_property
from engine.insight.solvers.race import Race

_MOST_FRAMES = 48


@dataclass(frozen=True, eq=False)
class Animation:
    """The frames of a race's animation, each made when it is asked for."""

    race: Race
    view: View

    @cached_property
    def moments(self) -> list[int]:
        """All of a short run. Of a long one, mostly the beginning, where the picture moves."""
        last = self.race.last
        if last < _MOST_FRAMES:
            return list(range(last + 1))
        return sorted(
            set(np.rint(np.geomspace(1, last + 1, _MOST_FRAMES) - 1).astype(int).tolist())
        )

    def __len__(self) -> int:
        return len(self.moments)

    def __iter__(self) -> Iterator[tuple[Chart, Chart]]:
        race, view, outcome = self.race, self.view, self.race.descent.subproblem.outcome
        bounds = view.bounds or outcome.bounds
        for moment in self.moments:
            scene = outcome.showing(race.descent.model_at(race.theta(moment))).scene(view.display)
            # The legend's key for rings would come and go, and move the picture.
            plain = scene_chart(replace(scene, wrong=None), bounds, view.equal_axes)
            picture = scene_chart(scene, bounds, view.equal_axes, race.boundaries(moment))
            yield (
                replace(picture, title=race.title(moment), keys=plain.keys),
                race.charts(moment)[0],
            )
