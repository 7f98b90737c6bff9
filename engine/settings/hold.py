"""The text of the setting `hold`, such as `Sex=female,Age=30`."""

import re
from collections.abc import Mapping

from engine.core.errors import InputError

# Double quotes go around a name or a value that would be misread, and are doubled within it.
_QUOTED = r'"(?:[^"]|"")*"'
_PAIR = re.compile(rf'\s*({_QUOTED}\s*|[^=,"\s][^=,]*)=\s*({_QUOTED}\s*|[^,"\s][^,]*)(?:,|\Z)')


def hold_values(text: str) -> dict[str, str]:
    """Each column's name, with its value as it was typed."""
    values, start, text = {}, 0, text.strip()
    while start < len(text):
        if (pair := _PAIR.match(text, start)) is None:
            raise InputError(
                f"hold must be NAME=VALUE pairs with commas between them, not {text!r}."
            )
        name, value = (_bare(part.strip()) for part in pair.groups())
        values[name], start = value, pair.end()
    return values


def hold_text(values: Mapping[str, str]) -> str:
    return ",".join(f"{_kept(name, '=,')}={_kept(values[name], ',')}" for name in sorted(values))


def tidy_hold(text: str) -> str:
    return hold_text(hold_values(text))


def _bare(part: str) -> str:
    return part[1:-1].replace('""', '"') if part.startswith('"') else part


def _kept(part: str, marks: str) -> str:
    is_plain = part and part == part.strip() and not set(part) & {*marks, '"'}
    return part if is_plain else '"' + part.replace('"', '""') + '"'
