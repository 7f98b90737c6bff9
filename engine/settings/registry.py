"""The families of models, in the order that they are listed. Each name is a folder's."""

import importlib

from engine.settings.family import Family

_FOLDERS = (
    "logistic",
    "ordinal",
    "least_squares",
    "lda",
    "qda",
    "naive_bayes",
    "knn",
    "svm",
    "tree",
    "forest",
    "network",
    "estimator",
)

FAMILIES: dict[str, Family] = {
    folder.replace("_", "-"): importlib.import_module(f"engine.families.{folder}").FAMILY
    for folder in _FOLDERS
}
