"""The lessons that ship with the app. CatalogueEntry them must not slow the start."""

import re
from pathlib import Path
from typing import NamedTuple

from resources import FOLDER

LESSON_SUFFIX = ".toml"
_HEADING = re.compile(r'^(title|part) = "(.*)"$', re.MULTILINE)


class CatalogueEntry(NamedTuple):
    """`part` is the part of the course."""

    title: str
    part: str = ""


def built_in_lessons() -> dict[Path, CatalogueEntry]:
    """In order. Parsing the whole files would take many times as long."""
    paths = sorted((FOLDER / "lessons").glob(f"*{LESSON_SUFFIX}"))
    tops = {path: path.read_text("utf-8").partition("\n[")[0] for path in paths}
    return {path: CatalogueEntry(**dict(_HEADING.findall(top))) for path, top in tops.items()}
