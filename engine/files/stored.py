"""What project and model files share: a versioned JSON object, with any points in blocks.

Each block is written on a line of its own. That lets a huge file be written and read a few
milliseconds at a time, while a file that some other tool has reformatted still opens.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, BinaryIO, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Ints, blocks
from engine.core.atomic import atomic_write
from engine.core.errors import InputError
from engine.core.jobs import progress
from engine.core.limits import MAX_CLASSES, MAX_FEATURES, MAX_FILE_BYTES, MAX_ROWS
from engine.data.dataset import checked_points
from engine.data.styles import MARKERS, ClassStyle
from engine.files.kinds import file_kind, opened
from engine.settings.settings import SETTINGS, Settings

# Written in full, the numbers of the largest table take several times its room.
MAX_STORED_BYTES = 4 * MAX_FILE_BYTES
_LIMIT = f"{MAX_STORED_BYTES >> 30} GiB for one file"
_BLOCK_INDENT = b"    "
_BLOCK_STARTS = _BLOCK_INDENT + b'{"points":[[', _BLOCK_INDENT + b'{"cells":[['
_NUMBER_LIST = re.compile(rb"\[\n[-+.\de,\s]+\]")
RawBlock = bytes | msgspec.Raw
Ticket = Annotated[int, Meta(ge=0, lt=2**32)]
StoredSettings = dict[str, bool | int | float | str]


class Record(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A JSON object with exactly these fields."""


class Stamp(msgspec.Struct):
    """What is read first, so that a newer file is not taken for a damaged one."""

    format: str = ""
    version: Annotated[int, Meta(ge=1)] = 1


class Block(Record, frozen=True, omit_defaults=True):
    points: list[list[float]]
    labels: list[Annotated[int, Meta(ge=0, lt=MAX_CLASSES)]]
    tickets: list[Ticket] | None = None


class StoredClass(Record, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    colour: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]
    marker: str


class Head(Record, frozen=True):
    """The fields of both formats."""

    format: str
    version: int
    features: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_FEATURES)]
    label: str
    classes: Annotated[list[StoredClass], Meta(max_length=MAX_CLASSES)]
    settings: StoredSettings

    def class_styles(self) -> tuple[ClassStyle, ...]:
        require(len({c.name for c in self.classes}) == len(self.classes), "classes share a name")
        require(all(c.marker in MARKERS for c in self.classes), "a class has an unknown marker")
        return tuple(ClassStyle(c.name, c.colour, c.marker) for c in self.classes)

    def chosen_settings(self) -> Settings:
        return Settings().changed(upgraded(self.settings, self.version))


def stored_settings(settings: Settings) -> StoredSettings:
    """Without the paths of code that this model does not run: they tell of the user's disk."""
    idle = {s.name: "" for s in SETTINGS.values() if s.code_methods and not settings.code}
    return settings.as_dict() | idle


def upgraded(settings: Mapping[str, Any], version: int) -> dict[str, Any]:
    """Stored settings in today's terms. In version 1, `scale` was on or off."""
    if version == 1 and isinstance(scale := settings.get("scale"), bool):
        return {**settings, "scale": "standard" if scale else "common"}
    return dict(settings)


class Rows(NamedTuple):
    points: Floats
    labels: Ints
    tickets: Ints | None = None


H = TypeVar("H", bound=Head)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(f"{otherwise}.")


def matrix(rows: list[list[float]], width: int, name: str) -> Floats:
    require(set(map(len, rows)) <= {width}, f"each row of {name} must have length {width}")
    return np.array(rows, float).reshape(len(rows), width)


@dataclass(frozen=True)
class Format:
    """`kind` is "project" or "model"; `version` is the one that is written."""

    kind: str
    version: int

    def head(
        self,
        features: tuple[str, ...],
        label: str,
        classes: tuple[ClassStyle, ...],
        settings: Settings,
    ) -> dict[str, Any]:
        """The fields of `Head`."""
        return {
            "format": f"separatrix-{self.kind}",
            "version": self.version,
            "features": features,
            "label": label,
            "classes": [StoredClass(**asdict(style)) for style in classes],
            "settings": stored_settings(settings),
        }

    def write(self, path: Path, head: Head, parts: Iterable[Record] | None) -> None:
        try:
            text = msgspec.json.format(msgspec.json.encode(head, enc_hook=plain_number))
        except UnicodeEncodeError as error:
            raise InputError(f"The name {error.object!r} is not valid text. Change it.") from None
        text = _NUMBER_LIST.sub(lambda found: b"[%s]" % b" ".join(found[0][1:-1].split()), text)
        with atomic_write(path) as file:
            file.write(text.removesuffix(b"\n}"))
            if parts is not None:
                self._write_blocks(file, parts)
            file.write(b"\n}\n")

    def point_blocks(self, rows: Rows) -> Iterator[Block]:
        for part in self.slices(*rows.points.shape):
            yield Block(*(array[part].tolist() for array in rows if array is not None))

    def slices(self, count: int, width: int) -> Iterator[slice]:
        """The rows of each block that is to be written."""
        for part in blocks(count, 8 * (width + 2)):
            progress(f"Saving the {self.kind}", part.start / count)
            yield part

    def _write_blocks(self, file: BinaryIO, parts: Iterable[Record]) -> None:
        file.write(b',\n  "blocks": [')
        for index, block in enumerate(parts):
            file.write(b",\n" if index else b"\n")
            file.write(_BLOCK_INDENT + msgspec.json.encode(block))
            if file.tell() > MAX_STORED_BYTES - (1 << 20):
                raise InputError(f"The {self.kind} is past the limit of {_LIMIT}.")
        file.write(b"\n  ]")

    @contextmanager
    def reading(self, path: Path, schema: type[H]) -> Iterator[tuple[H, Iterator[RawBlock]]]:
        """Yield the file's fields and blocks. What the caller refuses is reported as damage."""
        if (found := file_kind(path)) != self.kind:
            other = "" if found == "table" else f" It is a {found}."
            raise InputError(f"{path.name} is not a Separatrix {self.kind} file.{other}")
        with opened(path) as file:
            size = path.stat().st_size
            if size > MAX_STORED_BYTES:
                raise InputError(f"{path.name} is past the limit of {_LIMIT}.")
            with reporting_damage(path, self.kind):
                text, lines = self._split(file, size)
                fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
                stamp = msgspec.json.decode(text, type=Stamp)
        if stamp.format != f"separatrix-{self.kind}":
            raise InputError(f"{path.name} is not a Separatrix {self.kind} file.")
        refuse_newer(path, stamp.version, self.version)
        with reporting_damage(path, self.kind):
            listed = msgspec.json.decode(fields.pop("blocks", b"[]"), type=list[msgspec.Raw])
            head = msgspec.json.decode(msgspec.json.encode(fields), type=schema)
            yield head, self._each_block(listed, lines)

    def _split(self, file: BinaryIO, size: int) -> tuple[bytes, list[bytes]]:
        """Take out the lines that are blocks, leaving a null for each."""
        rest, lines = bytearray(), []
        while run := file.readlines(1 << 16):
            progress(f"Reading the {self.kind}", 0.1 * file.tell() / size)
            for line in run:
                block = line.rstrip(b",\r\n")
                if block.startswith(_BLOCK_STARTS) and block.endswith(b"]}"):
                    lines.append(block)
                    line = b"null" + line[len(block) :]
                rest += line
        return bytes(rest).removeprefix(b"\xef\xbb\xbf"), lines

    def _each_block(self, listed: list[msgspec.Raw], lines: list[bytes]) -> Iterator[RawBlock]:
        gap = msgspec.Raw(b"null")
        require(len(lines) <= listed.count(gap), "there are points outside `blocks`")
        lines.reverse()
        for index, raw in enumerate(listed):
            progress(f"Reading the {self.kind}", 0.1 + 0.9 * index / len(listed))
            yield lines.pop() if lines and raw == gap else raw


@contextmanager
def reporting_damage(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, InputError, UnicodeError, RecursionError) as error:
        cause = str(error).removesuffix(".")[:300]
        raise InputError(f"{path.name} is a damaged {kind} file: {cause}.") from error


def refuse_newer(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise InputError(
            f"{path.name} was saved by a newer Separatrix (format {version}; this one "
            f"reads up to {newest}). Update Separatrix to open it."
        )


def check_count(rows: int) -> None:
    require(rows <= MAX_ROWS, f"it has more than {MAX_ROWS:,} points")


def joined_blocks(raw_blocks: Iterable[RawBlock], width: int, classes: int) -> Rows:
    """All the blocks as one; `tickets` is None unless every block has them."""
    parts, count = [], 0
    for raw in raw_blocks:
        parts.append(part := _as_rows(msgspec.json.decode(raw, type=Block)))
        check_count(count := count + len(part.points))
        require(part.points.shape[1] == width, f"each point must have {width} values")
        require(part.labels.max() < classes, "a label is not one of the classes")
    tickets = [part.tickets for part in parts if part.tickets is not None]
    return Rows(
        np.concatenate([np.empty((0, width)), *(part.points for part in parts)]),
        np.concatenate([np.empty(0, np.int8), *(part.labels for part in parts)]),
        np.concatenate([np.empty(0, np.uint32), *tickets]) if len(tickets) == len(parts) else None,
    )


def _as_rows(block: Block) -> Rows:
    count = len(block.points)
    require(count, "a block has no points")
    require(len(block.labels) == count, "a block must have one label per point")
    tickets = None if block.tickets is None else np.array(block.tickets, np.uint32)
    require(tickets is None or len(tickets) == count, "a block must have one ticket per point")
    points = checked_points(matrix(block.points, len(block.points[0]), "`points`"))
    return Rows(points, np.array(block.labels, np.int8), tickets)


def plain_number(value: "np.generic[Any]") -> Any:
    return value.item()
