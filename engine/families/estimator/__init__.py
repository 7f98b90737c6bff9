"""The user's own classifier: anything with scikit-learn's `fit` and `predict`."""

from engine.settings.code import Reference, tidy_reference
from engine.settings.family import Family
from engine.settings.setting import Setting

ESTIMATOR = Setting(
    "estimator",
    "",
    "Code",
    "A class, or a function without arguments, that gives an object with scikit-learn's fit and "
    "predict, such as mine.py:Mine or sklearn.linear_model:Perceptron.",
    tidy=tidy_reference,
    titled=lambda code: code and Reference.parse(code).title,
    code_methods=("fit", "predict"),
)

FAMILY = Family(
    (__name__,),
    "Your own classifier",
    "Python code of yours, or any classifier of scikit-learn's.",
    "Your own",
    main_settings=(ESTIMATOR,),
    needs_row_order=lambda _: True,
    is_random=True,
)
