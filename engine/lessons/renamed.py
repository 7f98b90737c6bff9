"""Stored lessons may call Tune `k`, with that inspector's names for the readings."""

import re
from typing import Any

_READINGS = {"k": "value", "best_k": "best_value", "cv_error": "curve_error"}
_READING = re.compile(rf"(?<![\w.])inspector\.({'|'.join(_READINGS)})(?![\w.])")
_BLANK = re.compile(r"\{[\w.]+%?\}")
_TAB_TEST = re.compile(r"""^(\s*inspector\s*[=!]=\s*)(['"])k\2\s*$""")


def rename_inspectors(lesson: dict[str, Any]) -> None:
    """Mend the file's table in place. What has the wrong shape is left for the checks to refuse."""
    is_shared = _renamed(lesson, False)
    for step in _items(lesson.get("steps"), dict):
        is_about_k = _renamed(step, is_shared)
        if isinstance(until := step.get("until"), list) and _items(until, str) == until:
            until = [_TAB_TEST.sub(r"\1'tune'", condition) for condition in until]
            step["until"] = [*map(_with_new_readings, until)] if is_about_k else until
        for name in ("watch", "done"):
            if is_about_k and isinstance(step.get(name), str):
                step[name] = _BLANK.sub(lambda blank: _with_new_readings(blank[0]), step[name])


def _renamed(owner: dict[str, Any], inherited: bool) -> bool:
    """Whether its setup opens `k`. Tune begins with k for k-NN, so the options can stay."""
    setup = owner.get("setup")
    if not isinstance(setup, dict) or "inspector" not in setup:
        return inherited
    if setup["inspector"] != "k":
        return False
    setup["inspector"] = "tune"
    return True


def _items(value: Any, kind: type) -> list[Any]:
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def _with_new_readings(text: str) -> str:
    return _READING.sub(lambda found: f"inspector.{_READINGS[found[1]]}", text)
