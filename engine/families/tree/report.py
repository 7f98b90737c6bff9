"""The size of the tree."""

from engine.families.tree.votes import Votes
from engine.insight.reports.findings import Findings
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    """Under a strategy: the leaves of all the binary models, and the depth of the deepest."""
    trees = Votes.of(fit.model).trees
    keys = {"leaves": trees.leaf_count, "depth": len(trees.levels)}
    return Findings(keys, {name.title(): f"{number:,}" for name, number in keys.items()})
