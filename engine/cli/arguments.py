"""Reading the command line. Each setting's option is derived from its declaration."""

import argparse
import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NoReturn

from engine import __version__
from engine.cli.console import HEADLESS_COMMANDS, PROGRAM, complain
from engine.core.errors import InputError
from engine.files.tables.options import TableOptions
from engine.settings.code import FORMS
from engine.settings.registry import FAMILIES
from engine.settings.settings import SETTINGS, Settings

_GROUPS = {
    "model": "the model",
    "solver": "the solver",
    "decision": "two classes",
    "data": "the test share",
    "plane": "more than two features",
}
_COMMANDS = f"""\
commands that need no display (each has its own --help):
  {PROGRAM} fit FILE [OPTIONS]          train a model, report on it and export it
  {PROGRAM} predict MODEL.json TABLE    classify the rows of a table
  {PROGRAM} check LESSON                play a lesson file, and say which steps fail"""
_FIT_EXAMPLES = f"""\
examples:
  {PROGRAM} fit iris.csv --algorithm lda --plot iris.svg
  {PROGRAM} fit train.csv --algorithm knn --k cv --test test.csv --json
  {PROGRAM} fit exams.csv --features "1,2" --label admitted --l2 0 --model exams.json"""


@dataclass(frozen=True)
class Request:
    """`overrides` holds only the settings that were given. The rest are a command's options."""

    command: str
    files: Sequence[Path]
    table_options: TableOptions
    overrides: dict[str, object]
    test: Path | None = None
    test_sheet: str | None = None
    cv: bool = False
    json: bool = False
    plots: Sequence[Path] = ()
    title: str = ""
    shading_key: bool = True
    models: Sequence[Path] = ()
    output: Path | None = None
    keep_columns: bool = False


def option_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_options(settings: Mapping[str, object]) -> str:
    """Settings as they would be typed."""
    return " ".join(_as_option(name, value) for name, value in settings.items())


def _as_option(name: str, value: object) -> str:
    if isinstance(value, bool):
        return option_for(name if value else f"no_{name}")
    return SETTINGS[name].flags.get(str(value)) or f"{option_for(name)} {value}"


def parse(arguments: Sequence[str]) -> Request:
    command = arguments[0] if arguments and arguments[0] in HEADLESS_COMMANDS else "window"
    parser = _PARSERS[command]()
    given = vars(parser.parse_args(_glued(arguments if command == "window" else arguments[1:])))
    files = [given.pop(name) for name in ("file", "table") if name in given]
    table = {item.name: given.pop(item.name) for item in fields(TableOptions) if item.name in given}
    overrides = {name: given.pop(name) for name in SETTINGS if name in given}
    for algorithm, family in FAMILIES.items():
        if (setting := family.code_setting()) and setting.name in overrides:
            overrides.setdefault("algorithm", algorithm)
    if overrides.get("hold"):
        overrides.setdefault("plane", "columns")
    _check_strategy(Settings().changed(overrides))
    return Request(command, [f for f in files if f], TableOptions(**table), overrides, **given)


def _check_strategy(settings: Settings) -> None:
    if settings.strategy != "native" and not settings.applies("strategy"):
        raise InputError(
            f"The {settings.algorithm} model is native only: "
            f"it cannot take --strategy {settings.strategy}."
        )


def _glued(arguments: Sequence[str]) -> list[str]:
    """Join a value such as -1,1 to its option, or argparse would take it for another option."""
    glued: list[str] = []
    for word in arguments:
        follows_option = glued and glued[-1].startswith("--") and "=" not in glued[-1]
        is_value = word.startswith("-") and not word.startswith("--") and word != "-h"
        if follows_option and is_value and "--" not in glued:
            glued[-1] += f"={word}"
        else:
            glued.append(word)
    return glued


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str, usage: str, description: str, epilog: str = "") -> None:
        super().__init__(
            f"{PROGRAM} {command}".strip(),
            f"%(prog)s {usage}",
            description,
            epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        complain(f"{message.rstrip('.')}. See {self.prog} --help.")
        raise SystemExit(2)


def _window_parser() -> _Parser:
    about = "A playground for classification. Opens the window, empty or on FILE."
    parser = _Parser("", "[FILE] [OPTIONS]", about, _COMMANDS)
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default=None, type=_existing, help="a table or a project"
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    _add_table_options(parser, with_roles=True)
    _add_settings(parser)
    return parser


def _fit_parser() -> _Parser:
    about = "Train a model and report on it. Options override a project's saved settings."
    parser = _Parser("fit", "FILE [OPTIONS]", about, _FIT_EXAMPLES)
    parser.add_argument("file", metavar="FILE", type=_existing, help="a table or a project")
    add = parser.add_argument_group("results").add_argument
    add("--test", metavar="TABLE", type=_existing, help="Score this table too; columns by name.")
    add("--test-sheet", metavar="SHEET", help="The sheet of the test table. Default: the first.")
    add("--cv", action="store_true", help="Also report the cross-validated error.")
    add("--json", action="store_true", help="Print the report as one JSON object.")
    for option, what in (
        ("plot", "figure as .png, .svg or .pdf"),
        ("model", "model as .json, .py or .onnx"),
    ):
        text = f"Write the {what}. May be repeated."
        add(f"--{option}", dest=f"{option}s", action="append", metavar="PATH", type=Path, help=text)
    add("--title", metavar="TEXT", help="The figure's title.")
    text = "Whether the figure has a key to its shading and hatching. Default: it has."
    add("--shading-key", action=argparse.BooleanOptionalAction, help=text)
    _add_table_options(parser, with_roles=True)
    _add_settings(parser)
    return parser


def _predict_parser() -> _Parser:
    about = "Print CSV: for each row of TABLE, its class and each class's probability or score."
    parser = _Parser("predict", "MODEL.json TABLE [OPTIONS]", about)
    parser.add_argument("file", metavar="MODEL.json", type=_existing, help="a saved model")
    parser.add_argument("table", metavar="TABLE", type=_existing, help="features are found by name")
    add = parser.add_argument_group("results").add_argument
    add("--output", metavar="PATH", type=Path, help="Write the predictions to this file.")
    text = "Put the table's own columns first, as the window does."
    add("--keep-columns", action="store_true", help=text)
    _add_table_options(parser, with_roles=False)
    return parser


def _check_parser() -> _Parser:
    about = "Play each solution, wrong action, question and claim. Exits with 1 if any fails."
    parser = _Parser("check", "LESSON", about)
    parser.add_argument("file", metavar="LESSON", type=_existing, help="a lesson's .toml file")
    return parser


_PARSERS = {
    "window": _window_parser,
    "fit": _fit_parser,
    "predict": _predict_parser,
    "check": _check_parser,
}


def _add_table_options(parser: _Parser, with_roles: bool) -> None:
    add = parser.add_argument_group("reading a table").add_argument
    if with_roles:
        text = "Column names, or positions from 1. Default: all but ids and free text."
        add("--features", metavar="A,B", type=_names, help=text)
        add("--categorical", metavar="A,B", type=_names, help="Read these numbers as categories.")
        text = "Codes that stand for a missing value in any feature, such as 999."
        add("--blanks", metavar="A,B", type=_names, help=text)
        text = "Drop a row with a blank, or fill the cell in. Default: drop."
        add("--missing", choices=("drop", "fill"), help=text)
        add("--label", metavar="COLUMN", help="The column of classes. Default: the likeliest.")
        text = "The class order, which may name empty classes. Default: as declared, or sorted."
        add("--classes", metavar="A,B,C", type=_names, help=text)
    add("--sheet", help="A workbook's sheet, by name or position. Default: the first.")
    add("--encoding", help="A text file's encoding, such as cp1252. Default: UTF-8.")
    text = "The decimal mark, a point or a comma. Default: judged from the table."
    add("--decimal", metavar="MARK", choices=(".", ","), help=text)
    text = "Whether a row names the columns. Default: judged from the table."
    add("--header", action=argparse.BooleanOptionalAction, help=text)


def _add_settings(parser: _Parser) -> None:
    groups = {name: parser.add_argument_group(title) for name, title in _GROUPS.items()}
    for name, spec in SETTINGS.items():
        add, text = groups[spec.group].add_argument, spec.help.replace("%", "%%")
        if spec.kind is bool:
            add(option_for(name), action=argparse.BooleanOptionalAction, help=text)
            continue
        if spec.flags:
            for value, flag in spec.flags.items():
                said = f"{spec.label}: {spec.choices[value].lower()}. {text}"
                add(flag, dest=name, action="store_const", const=value, help=said.strip())
                text = ""
            continue
        if spec.code_methods:
            metavar, text = FORMS.replace(" or ", "|"), f"{text} This runs that code."
            add(option_for(name), metavar=metavar, type=_reader_of(name), help=text)
            continue
        number = ("N" if spec.kind is int else "X") + (f"|{spec.word[0]}" if spec.word else "")
        number += "|NAME" * spec.names_column
        add(
            option_for(name),
            metavar="|".join(spec.choices) or ("TEXT" if spec.kind is str else number),
            type=_reader_of(name),
            help=text if spec.default == "" else f"{text} Default: {spec.default}.",
        )


def _reader_of(name: str) -> Callable[[str], object]:
    def read(text: str) -> object:
        try:
            return SETTINGS[name].parse(text)
        except InputError as error:
            message = str(error).removeprefix(f"{name} ")
            raise argparse.ArgumentTypeError(message) from None

    return read


def _names(text: str) -> tuple[str, ...]:
    """One line of CSV, so that a name with a comma can be given in double quotes."""
    try:
        names = tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True)))
    except csv.Error:
        names = ()
    if not (names and all(names)):
        raise argparse.ArgumentTypeError(f"must be names with commas between them, not {text!r}")
    return names


def _existing(text: str) -> Path:
    if not (text and (Path(text).is_symlink() or Path(text).exists())):
        raise InputError(f"There is no file {text!r}.")
    return Path(text)
