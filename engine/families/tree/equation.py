"""A tree's equation is its rules."""

from collections.abc import Iterator

from engine.families.tree.trees import trees_of
from engine.families.tree.wording import Wording
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    wording = Wording(writer)
    writer.definitions.extend(wording.definitions())
    return wording.rules(trees_of(writer.model.classifier))
