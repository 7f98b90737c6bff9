"""Classes or categories that differ only in how they were typed, such as yes, Yes and "yes."."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.data.edits import Edit, merge_classes
from engine.data.notices import Notice, Remedy

_DIFFERENCES = "letter case or width, accents, spacing or punctuation"
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
# Signs and the marks within numbers mean something: A+ is not A-, nor 1.5 15.
_JOINT = re.compile(r"(?<=[^\W\d_])[-_.'’ ]++(?=[^\W\d_])|(?<!\d)[ _]|[ _](?!\d)")
_PAIRS = re.compile(r"(?:([a-z])\1)+")
_QUOTES = "\"'“”‘’«»„"


def _plain(name: str) -> str:
    text = unicodedata.normalize("NFKD", name).casefold()
    text = "".join(c for c in _ACCENT.sub("", text) if unicodedata.category(c) != "Cf")
    text = " ".join(re.sub("[‐–—−]", "-", text).split()).rstrip(".,;:!?。、 ")
    if text and text[0] in _QUOTES:
        text = text.strip(_QUOTES)
    return _JOINT.sub("", text) or name


def resembling(name: str, known: Sequence[str]) -> str | None:
    """The one known name that differs only in how it was typed."""
    alike = [other for other in known if _plain(other) == _plain(name)]
    return alike[0] if len(alike) == 1 else None


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Each rarer spelling, with the commonest. Genotypes such as Aa and aa differ on purpose."""
    usual: dict[str, str] = {}
    changes = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if not _PAIRS.fullmatch(key := _plain(name)) and usual.setdefault(key, name) != name:
            changes[name] = usual[key]
    return changes


def _similar_groups(data: Dataset) -> list[list[int]]:
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(data.class_names):
        groups.setdefault(_plain(name), []).append(index)
    return [group for group in groups.values() if len(group) > 1]


@dataclass(frozen=True)
class _MergeSimilar:
    """Finds the groups when applied, so it is free to offer and right for newer data too."""

    def apply(self, data: Dataset) -> tuple[Dataset, Edit]:
        return merge_classes(data, _similar_groups(data)).apply(data)


def spelling_notices(data: Dataset) -> tuple[Notice, ...]:
    """At most one notice, whose remedy merges every group under its commonest spelling."""
    groups = _similar_groups(data)
    if not groups:
        return ()
    names = "; ".join(" and ".join(f"“{data.class_names[i]}”" for i in group) for group in groups)
    text = f"These classes differ only in {_DIFFERENCES}, and are kept apart: {names}."
    return (Notice("similar-classes", text, Remedy("Merge them", edit=_MergeSimilar())),)


def respelt(names: Sequence[str], known: Sequence[str]) -> tuple[list[str], list[Notice]]:
    """Give each class the spelling of the one `known` class that it resembles, and say so."""
    spelt = [resembling(name, known) or name for name in names]
    pairs = [f"“{old}” as “{new}”" for old, new in zip(names, spelt, strict=True) if old != new]
    text = f"Classes that differ only in {_DIFFERENCES} were matched: {'; '.join(pairs)}."
    return spelt, [Notice("classes-matched", text)] if pairs else []
