"""A tree's equation is its rules."""

from collections.abc import Iterator

from engine.families.tree.trees import Trees
from engine.families.tree.wording import Wording
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    tree, wording = writer.model.classifier, Wording(writer)
    assert isinstance(tree, Trees)
    writer.definitions.extend(wording.definitions())
    return wording.rules(tree)
