"""The list of algorithms. A new one is a module with a `fit` function and an entry here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Algorithm:
    """`uses` names the settings that belong to this algorithm rather than to all of them."""

    title: str
    module: str
    uses: tuple[str, ...]


_SOLVER = ("solver", "l2", "step", "loss_total", "batch_size", "line_search", "iterations")
_STRATEGY = ("strategy", "last_takes_rest")

ALGORITHMS = {
    "logistic": Algorithm(
        "Logistic regression", "engine.families.logistic.fit", _STRATEGY + _SOLVER
    ),
    "ordinal": Algorithm("Ordinal logistic", "engine.families.ordinal.fit", _SOLVER),
    "lda": Algorithm("Fisher LDA", "engine.families.lda.fit", (*_STRATEGY, "priors")),
    "knn": Algorithm("k-NN", "engine.families.knn.fit", (*_STRATEGY, "k", "metric", "weighted")),
}
