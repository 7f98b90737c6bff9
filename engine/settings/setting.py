"""How a setting is declared. Its control, its option and its place in files follow from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, Self, TypeVar, overload

from engine.core.errors import InputError
from engine.core.typed_numbers import typed_number

T = TypeVar("T")


def round_numbers(low: float, high: float) -> list[float]:
    """1, 2 and 5 times the powers of ten."""
    numbers = (float(f"{digit}e{power}") for power in range(-30, 31) for digit in (1, 2, 5))
    return [number for number in numbers if low <= number <= high]


class Values(Protocol):
    def __getitem__(self, setting: "Setting[T]") -> T: ...


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A switch, one of some `choices` (value to title), a number within `bounds`, or a text."""

    name: str
    default: T
    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)
    bounds: tuple[float, float] = (0, 0)
    # A number may instead be this word (value, title), which leaves it to the engine. If the word
    # is the default, `first` is the number to offer.
    word: tuple[str, str] | None = None
    first: float | None = None
    # Brings a text into its stored form, or raises an `InputError` that says what it must be.
    tidy: Callable[[str], str] | None = None
    # The text names the user's own code (see `code.py`), which must have these methods.
    code_methods: tuple[str, ...] = ()
    # The number is a position among the features, for which a name may stand.
    names_column: bool = False
    when: Callable[[Values], bool] = lambda _: True
    group: Literal["model", "solver", "decision", "data", "plane"] = "model"
    # How a model's title words it, or "" to leave it out.
    titled: Callable[[Any], str] = lambda _: ""
    # The slider's stops, if they are not to follow from the bounds. With none there is no slider.
    stops: Sequence[float] | None = None
    # A command-line option for each choice, in place of one for them all.
    flags: Mapping[str, str] = field(default_factory=dict)
    # Keyboard shortcuts: for each choice, or to "raise" and "lower" a whole number.
    keys: Mapping[str, str] = field(default_factory=dict)

    @overload
    def __get__(self, values: None, owner: type) -> Self: ...
    @overload
    def __get__(self, values: Values, owner: type) -> T: ...
    def __get__(self, values: Values | None, owner: type) -> Self | T:
        return self if values is None else values[self]

    @property
    def kind(self) -> type:
        return type(self.default if self.first is None else self.first)

    @property
    def steps(self) -> Sequence[float]:
        """What a number's slider, or else its arrows, step through."""
        low, high = self.bounds
        if self.stops is not None:
            return self.stops or (round_numbers(low, high) if low else range(10**6))
        if high < 1:
            return [step / 20 for step in range(round(high * 20) + 1)]
        if self.kind is float:
            return [0] * (low == 0) + round_numbers(max(low, 1e-4), min(high, 1e3))
        return range(int(low), int(min(high, 100)) + 1)

    def accepts(self, value: object) -> bool:
        if self.kind is bool or isinstance(value, bool):
            return type(value) is self.kind
        if isinstance(value, str):
            is_word = self.word is not None and value == self.word[0]
            return is_word or value in self.choices or bool(self.tidy or self.names_column)
        if self.kind is str or not isinstance(value, int | float):
            return False
        whole_enough = self.kind is float or isinstance(value, int)
        return whole_enough and self.bounds[0] <= value <= self.bounds[1]

    @property
    def allowed(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return "one of " + ", ".join(self.choices) if self.choices else "text"
        number = "a whole number" if self.kind is int else "a number"
        word = f", or {self.word[0]}" if self.word else ""
        word += ", or a feature's name" * self.names_column
        return f"{number} from {self.bounds[0]:,.10g} to {self.bounds[1]:,.10g}{word}"

    def checked(self, value: Any) -> Any:
        if not self.accepts(value):
            raise InputError(f"{self.name} must be {self.allowed}, not {value!r}.")
        return self.tidy(value) if self.tidy else value

    def parse(self, text: str) -> Any:
        """Read it as a person types it."""
        if self.names_column and not text.strip().lstrip("+-").isdecimal():
            return text.strip()
        # Without a digit it is a word, and the refusal lists those that would do.
        if self.kind in (int, float) and any(map(str.isdigit, text)):
            return self.checked(typed_number(text, whole=self.kind is int))
        return self.checked(text.strip() if self.tidy else text.strip().lower())

    def worded(self, value: object) -> str:
        """The value with what it is, in a word or three."""
        if self.kind is bool:
            return f"{self.label} {'on' if value else 'off'}"
        if self.word and value == self.word[0]:
            return self.titled(value) or f"{self.label}: {self.word[1].lower()}"
        return self.titled(value) or self.choices.get(str(value)) or f"{self.label} {value}"
