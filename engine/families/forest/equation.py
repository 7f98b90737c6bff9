"""The forest's vote as a formula."""

from collections.abc import Iterator

from engine.families.tree.trees import trees_of
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    count = len(trees_of(writer.model.classifier).roots)
    yield writer.either(
        f"P(c) = Σ pₜ(c) / {count}, summed over the trees t",
        rf"P(c) = \frac{{1}}{{{count}}} \sum_{{t=1}}^{{{count}}} p_t(c)",
    )
    words = writer.notation.name("the share of class c in the point's leaf of tree t")
    yield f"{writer.either('pₜ(c)', 'p_t(c)')} = {words}"
