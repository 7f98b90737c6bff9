"""A model as a Python module that needs only numpy.

Users' names enter it only through `repr`, and in comments of printable characters.
"""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import checkpoint
from engine.core.wording import printable
from engine.features.steps import FARTHEST, Polynomial, Projector, Scale, Transform
from engine.files.models import python_parts as text
from engine.files.models.equation import equation_outline
from engine.model.classifier import Combined
from engine.model.model import Model
from engine.model.rules import HAIR_ABOVE, Rule, Thresholds, Unit
from engine.model.strategies import LARGEST_LOG_ODDS, OneVsOne, OneVsRest

_NUMBERS_PER_BATCH = 1 << 22
_LONGEST_LIST = 2_000


class Code(NamedTuple):
    """What a family's `python_part.code(classifier, model)` gives.

    Its `functions` define `score(z, **parameters)` or, to break ties in its own way, `scores(z)`.
    The `ending` comes after all the functions. It takes `numbers` numbers to classify a row, if
    not the classifier's width.
    """

    functions: tuple[str, ...]
    parameters: Mapping[str, object] | None = None
    constants: tuple[str, ...] = ()
    ending: Iterable[str] = ()
    numbers: int = 0


def write(model: Model, path: Path) -> None:
    with atomic_write(path) as file:
        for piece in _module(model):
            file.write(piece.encode())


def _module(model: Model) -> Iterator[str]:
    lines, steps = zip(*map(_step, model.steps), strict=True)
    prepare = "".join(f"    {line}\n" for line in lines)
    own, classifier = _scores(model), model.classifier
    parts = [_encoding(model), *steps, own, _rule(classifier.rule, classifier.unit)]
    rows_at_once = max(1, _NUMBERS_PER_BATCH // (own.numbers or classifier.width))
    constants = [
        *(line for part in parts for line in part.constants),
        f"TOLERANCE = {classifier.tolerance!r}  # Values this close differ only by rounding.",
        f"BATCH = {rows_at_once}  # Rows at a time, to bound the memory.",
    ]
    second = ("", "predict_proba", "probability")
    if model.threshold is not None:
        constants.insert(0, f"THRESHOLD = {model.threshold!r}  # The second class wins above this.")
        second = (text.ABOVE_THRESHOLD % HAIR_ABOVE, *second[1:])
    if not model.has_probabilities:
        second = (text.BELOW_ALL, "decision_function", "score")
    functions = [
        f'def prepare(z):\n    """From rows to features."""\n{prepare}    return z',
        *(function for part in parts for function in part.functions),
        text.PREDICT % second,
    ]
    yield f'"""{model.settings.family.title}, fitted in Separatrix.\n\n'
    yield f"Call predict(rows) for the classes, or {second[1]}(rows) for each one's {second[2]}."
    yield '\n"""\n\n'
    yield from _comments(model)
    yield "import itertools\n\n" * any("itertools." in code for code in (*constants, *functions))
    yield "import numpy as np\n\n"
    yield f"FEATURES = {list(model.encoding.names)!r}\n"
    yield f"CLASSES = {[style.name for style in model.classes]!r}\n"
    yield f"TRAINED = {model.present.tolist()}  # The classes that had points.\n\n"
    yield "".join(f"{line}\n" for line in constants)
    yield "".join(f"\n\n{function.strip()}\n" for function in functions)
    yield from own.ending


def _comments(model: Model) -> Iterator[str]:
    lines = [printable(model.settings_in_use.title)]
    with suppress(InputError):
        lines += equation_outline(model)
    for line in lines:
        yield from (f"# {piece}\n" for piece in textwrap.wrap(line, 96, subsequent_indent="    "))
    yield "\n"


def literal(value: object, indent: str = "") -> str:
    """Python for an array, a number, a word, or a list or dictionary of those."""
    checkpoint()
    inner = indent + "    "
    if isinstance(value, Mapping):
        items = (f"{inner}{name}={literal(each, inner)},\n" for name, each in value.items())
        return f"dict(\n{''.join(items)}{indent})"
    if isinstance(value, list | tuple):
        return "[\n" + "".join(f"{inner}{literal(each, inner)},\n" for each in value) + indent + "]"
    if not isinstance(value, np.ndarray):
        return repr(value.item() if isinstance(value, np.generic) else value)
    if value.size > _LONGEST_LIST or not value.size:
        # As text, since Python needs a kilobyte to compile each number in a list.
        numbers, kind = " ".join(map(repr, value.ravel().tolist())), value.dtype.name
        return f'np.array("{numbers}".split(), "{kind}").reshape{value.shape}'
    if value.ndim < 2:
        return f"np.array({value.tolist()})"
    return "np.array([\n" + "".join(f"{inner}{row},\n" for row in value.tolist()) + indent + "])"


def _encoding(model: Model) -> Code:
    variables, fill = model.encoding.variables, model.scale.fill
    if fill is None and not any(each.categories or each.blanks for each in variables):
        return Code((text.NUMBERS,))
    categories = {each.name: list(each.categories) for each in variables if each.categories}
    constants = (
        f"CATEGORIES = {categories!r}",
        f"BLANKS = { {each.name: list(each.blanks) for each in variables if each.blanks}!r}",
        f"FILL = {literal(fill)}  # What stands in for a blank or an unknown category.",
    )
    return Code((text.CELLS,), constants=constants)


def _step(step: Transform) -> tuple[str, Code]:
    """Its line in `prepare`, and what that needs."""
    if isinstance(step, Scale):
        constants = (
            f"CENTRE = {literal(step.centre)}",
            f"SPREAD = {literal(step.spread)}",
            f"FARTHEST = {FARTHEST!r}  # Keeps the powers of a distant point finite.",
        )
        return text.SCALE, Code((), constants=constants)
    if isinstance(step, Projector):
        return text.PROJECT, Code((), constants=(f"PROJECTION = {literal(step.matrix)}",))
    assert isinstance(step, Polynomial)
    return text.POLYNOMIAL, Code((text.EXPAND,), constants=(f"DEGREE = {step.degree}",))


def _scores(model: Model) -> Code:
    classifier, code_of = model.classifier, model.settings.family.find("python_part.code")
    if isinstance(classifier, Combined):
        parts: list[Code] = [code_of(part, model) for part in classifier.parts]
        code, scores = parts[0], text.COMBINED_SCORES
        given = f"MODELS = {literal([part.parameters for part in parts])}"
    else:
        code, scores = code_of(classifier, model), text.SCORES
        given = f"MODEL = {literal(code.parameters)}"
    if code.parameters is not None:
        code = code._replace(
            functions=(*code.functions, scores), constants=(*code.constants, given)
        )
    return code


def _rule(rule: Rule, unit: Unit) -> Code:
    best, is_score = text.FIRST_BEST, unit is Unit.SCORE
    odds = () if is_score else (text.LOG_ODDS[unit],)
    if isinstance(rule, Thresholds):
        functions = best, text.SOFTMAX, text.LOG_SIGMOID, text.THRESHOLDS
        return Code(functions, constants=(f"THRESHOLDS = {literal(rule.thresholds)}",))
    if isinstance(rule, OneVsRest):
        needed = () if is_score else (text.SOFTMAX, text.LOG_SIGMOID, *odds)
        decide = text.ONE_VS_REST % ("values" if is_score else text.NORMALISED)
        return Code((best, *needed, decide), constants=(f"CLAIMANTS = {len(rule.duels)}",))
    if isinstance(rule, OneVsOne):
        decide = text.ONE_VS_ONE % (text.WINS_AS_SCORES if is_score else text.COUPLED)
        constants = (
            "PAIRS = list(itertools.combinations(range(len(TRAINED)), 2))",
            f"LARGEST_LOG_ODDS = {LARGEST_LOG_ODDS}  # Keeps sums of odds finite.",
        )
        return Code((best, *odds, decide), constants=constants)
    if unit is Unit.LOG_ODDS:
        return Code((best, text.SOFTMAX, text.HIGHEST % "softmax(level_ties(values))"))
    return Code((best, text.HIGHEST % "values"))
