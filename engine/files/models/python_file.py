"""A model as a Python module that needs only numpy.

Users' names enter it only through `repr`, and in comments of printable characters.
"""

import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats, blocks
from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.families.knn.fit import Neighbours
from engine.families.knn.search import ORDERS
from engine.families.knn.training_points import training_points
from engine.families.knn.voting import TIE
from engine.families.linear.classifier import Linear
from engine.features.steps import FARTHEST, Polynomial, Project, Scale
from engine.files.models import python_parts as text
from engine.files.models.equation import equation_outline
from engine.files.numbers import number_lines
from engine.model.model import Model
from engine.model.rules import Softmax, Thresholds
from engine.model.strategies import LARGEST_LOG_ODDS, OneVsOne, OneVsRest

_NUMBERS_PER_BATCH = 1 << 22


class Source(NamedTuple):
    """What a part adds to the module. `step` is its line in `prepare`."""

    constants: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    step: str = ""


def write(model: Model, path: Path) -> None:
    with atomic_write(path) as file:
        for piece in _module(model):
            file.write(piece.encode())


def _module(model: Model) -> Iterator[str]:
    steps = [_source_of(step) for step in model.steps]
    classifier = _source_of(model.classifier)
    constants = [line for part in (*steps, classifier) for line in part.constants]
    functions = [function for part in (*steps, classifier) for function in part.functions]
    prepare = "".join(f"    {step.step}\n" for step in steps)
    functions[:0] = [f'def prepare(z):\n    """From rows to features."""\n{prepare}    return z']
    uses_itertools = any("itertools." in code for code in (*constants, *functions))
    yield _heading(model) + ("import itertools\n\n" if uses_itertools else "")
    yield "import numpy as np\n\n"
    yield f"FEATURES = {list(model.features)!r}\n"
    yield f"CLASSES = {[style.name for style in model.classes]!r}\n"
    yield f"TRAINED = {model.present.tolist()}  # The classes that had points.\n\n"
    yield "".join(f"{line}\n" for line in constants)
    yield "".join(f"\n\n{function.strip()}\n" for function in (*functions, text.PREDICT))
    if isinstance(model.classifier, Neighbours):
        yield from _training_table(model, model.classifier)


def _heading(model: Model) -> str:
    heading = (
        f'"""{model.settings.title}, fitted in Separatrix.\n\n'
        'Call predict(rows) for the classes, or predict_proba(rows) for the probabilities.\n"""\n\n'
    )
    with suppress(InputError):
        lines = (
            textwrap.wrap(line, 96, subsequent_indent="    ") for line in equation_outline(model)
        )
        heading += "".join(f"# {piece}\n" for line in lines for piece in line) + "\n"
    return heading


def _training_table(model: Model, neighbours: Neighbours) -> Iterator[str]:
    """A block of text, since Python needs a kilobyte to compile each number in a list."""
    points, steps = training_points(model.steps, neighbours)
    on_plane = steps != model.steps
    what = "position on the plane" if on_plane else "features"
    yield f"\n\n# Each training point's {what}, then its class as a place in TRAINED.\n"
    yield 'TABLE = np.loadtxt(\n    """\\\n'
    for rows in blocks(len(points), 8 * points.shape[1]):
        progress("Exporting the model", rows.start / len(points))
        pairs = zip(number_lines(points[rows]), neighbours.labels[rows].tolist(), strict=True)
        yield "".join(f"{point},{label}\n" for point, label in pairs)
    finish = ("polynomial" if steps else "np.array") if on_plane else "prepare"
    yield '""".splitlines(),\n    delimiter=",",\n)\n'
    yield f"TRAINING, LABELS = {finish}(TABLE[:, :-1]), TABLE[:, -1].astype(int)\n"


def _array(name: str, values: Floats) -> str:
    if values.ndim == 1:
        return f"{name} = np.array({values.tolist()})"
    return f"{name} = np.array([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"


def _classifier(
    constants: list[str], functions: list[str], rule: object, tolerance: float, numbers: int
) -> Source:
    """A scorer followed by its rule. It takes about `numbers` numbers to classify a row."""
    decision = _source_of(rule)
    shared = (
        f"TOLERANCE = {tolerance!r}  # Values this close differ only by rounding, and are tied.",
        f"BATCH = {max(1, _NUMBERS_PER_BATCH // numbers)}  # Rows at a time, to bound the memory.",
    )
    return Source((*constants, *decision.constants, *shared), (*functions, *decision.functions))


def _linear(linear: Linear) -> Source:
    constants = [_array("WEIGHTS", linear.weights), _array("BIAS", linear.bias)]
    score = text.LINEAR_DUELS if linear.strategy else text.LINEAR
    return _classifier(constants, [score], linear.rule, linear.tolerance, linear.width)


def _neighbours(neighbours: Neighbours) -> Source:
    order = ORDERS[neighbours.metric]
    constants = [
        f"K = {neighbours.k}",
        f"NORM = {'np.inf' if np.isinf(order) else int(order)}  # {neighbours.metric.title()}.",
        f"WEIGHTED = {neighbours.weighted}",
    ]
    functions = [text.NEIGHBOURS, _NEIGHBOUR_SCORES[type(neighbours.strategy)]]
    numbers = neighbours.stored_numbers + neighbours.width
    return _classifier(constants, functions, neighbours.strategy, TIE, numbers)


def _source_of(part: object) -> Source:
    return _SOURCES[type(part)](part)


_NEIGHBOUR_SCORES: dict[type, str] = {
    type(None): text.NEIGHBOURS_NATIVE,
    OneVsRest: text.NEIGHBOURS_REST,
    OneVsOne: text.NEIGHBOURS_PAIRS,
}
_FROM_LOG_ODDS = (text.FIRST_BEST, text.SOFTMAX, text.LOG_SIGMOID)
_SOURCES: dict[type, Callable[[Any], Source]] = {
    Scale: lambda step: Source(
        (
            _array("CENTRE", step.centre),
            _array("SPREAD", step.spread),
            f"FARTHEST = {FARTHEST!r}  # Keeps the powers of a distant point finite.",
        ),
        step=text.SCALE,
    ),
    Project: lambda step: Source((_array("PROJECTION", step.matrix),), step=text.PROJECT),
    Polynomial: lambda step: Source((f"DEGREE = {step.degree}",), (text.EXPAND,), text.POLYNOMIAL),
    Linear: _linear,
    Neighbours: _neighbours,
    Softmax: lambda _: Source((), (text.FIRST_BEST, text.SOFTMAX, text.HIGHEST_SCORE)),
    Thresholds: lambda rule: Source(
        (_array("THRESHOLDS", rule.thresholds),), (*_FROM_LOG_ODDS, text.THRESHOLDS)
    ),
    type(None): lambda _: Source((), (text.VOTE,)),
    OneVsRest: lambda rule: Source(
        (f"MODELS = {len(rule.duels)}",), (*_FROM_LOG_ODDS, text.ONE_VS_REST)
    ),
    OneVsOne: lambda _: Source(
        (
            "PAIRS = list(itertools.combinations(range(len(TRAINED)), 2))",
            f"LARGEST_LOG_ODDS = {LARGEST_LOG_ODDS}  # Keeps sums of odds finite.",
        ),
        (text.FIRST_BEST, text.ONE_VS_ONE),
    ),
}
