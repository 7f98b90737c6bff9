"""The calls to scikit-learn. This is imported only when a tree is fitted, perhaps in a child."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.core.arrays import Floats, Ints
from engine.core.jobs import checkpoint
from engine.families.tree.trees import LEAF, Trees

# Many classes of few points are no mistake here.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")
_SMALL_TARGET = 4_000


def fit_trees(
    ranks: Floats,
    labels: Ints,
    classes: int,
    weights: Ints,
    seeds: Sequence[int],
    options: Mapping[str, Any],
) -> Trees:
    """A tree for each row of `weights`, with thresholds among the ranks."""
    # On few points, the classifier's checks of its labels and weights take three quarters of the
    # time. The regressor has none, and its squared error on 0/1 columns is the Gini impurity.
    is_plain = options["criterion"] == "gini" and options["min_samples_leaf"] == 1
    regresses = is_plain and len(seeds) > 1 and len(labels) * classes <= _SMALL_TARGET
    # Seeding a generator anew is a hundred times as quick as making one.
    random, fitted = np.random.RandomState(0), []
    if regresses:
        model = DecisionTreeRegressor(**{**options, "criterion": "squared_error"})
    else:
        model = DecisionTreeClassifier(**options)
    model.random_state, points, indicators = random, ranks.T, np.eye(classes)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for seed, draws in zip(seeds, weights, strict=True):
            checkpoint()
            random.seed(seed)
            if regresses:
                rows = np.arange(len(labels)).repeat(draws)
                model.fit(points[rows], indicators[labels[rows]], check_input=False)
            else:
                model.fit(points, labels, sample_weight=draws.astype(float), check_input=False)
            fitted.append(model.tree_)

    def whole(name: str) -> Any:
        return np.concatenate([getattr(tree, name) for tree in fitted])

    sizes = np.array([tree.node_count for tree in fitted])
    roots, right = sizes.cumsum() - sizes, whole("children_right")
    skip = (right + roots.repeat(sizes) - np.arange(len(right))) * (right > 0)
    counts = np.rint(whole("value").reshape(-1, classes).T * whole("weighted_n_node_samples"))
    feature, gap = np.where(right > 0, whole("feature"), LEAF), np.zeros(len(right))
    return Trees(feature, whole("threshold"), gap, skip, counts.astype(np.int32, "C"), roots)
