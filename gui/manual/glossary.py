"""Links from the glossary's terms to the lesson steps that say they teach them."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

from PySide6.QtCore import QUrl

from engine.lessons.catalogue import built_in_lessons

GLOSSARY = "glossary.md"
LESSON_SCHEME = "lesson"
_ENTRY = re.compile(r"^## (.+)\n(?:(?!## ).*\n)*", re.MULTILINE)
# Parsing the lessons' other lines too would stall the window.
_STEP_LINE = re.compile(r"^(?:\[\[steps\]\]|title = .*|teaches = .*)\n", re.MULTILINE)


def lesson_links() -> dict[str, list[str]]:
    """Markdown links, by the term in lower case. Lessons and steps count from 1."""
    links = defaultdict(list)
    for number, path in enumerate(built_in_lessons(), 1):
        outline = "".join(_STEP_LINE.findall(path.read_text("utf-8")))
        for place, step in enumerate(tomllib.loads(outline)["steps"], 1):
            title = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", step["title"])
            for term in step.get("teaches", ()):
                address = f"{LESSON_SCHEME}:{number}/{place}"
                links[term].append(f"[Lesson {number}, step {place}: {title}]({address})")
    return dict(links)


def with_lesson_links(glossary: str) -> str:
    links = lesson_links()

    def linked(entry: re.Match[str]) -> str:
        listed = "".join(f"- {link}\n" for link in links.get(entry[1].lower(), ()))
        return f"{entry[0]}\n{listed}\n"

    return _ENTRY.sub(linked, glossary)


def step_at(link: QUrl) -> tuple[Path, int]:
    """The lesson's file, and the step counted from 0."""
    number, place = map(int, link.path().split("/"))
    return list(built_in_lessons())[number - 1], place - 1
