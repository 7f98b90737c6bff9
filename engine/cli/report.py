"""What `fit` found, as the object that `--json` prints."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.cli.inputs import Input
from engine.core.arrays import blocks
from engine.core.errors import InputError
from engine.core.wording import listed
from engine.data.dataset import Dataset
from engine.data.notices import Notice
from engine.data.spellings import spelling_notices
from engine.files.tables.cases import LabelledCases
from engine.insight.reports.findings import Findings
from engine.model.model import Model
from engine.model.rules import Unit
from engine.pipeline.evaluation import baseline, confusion, cross_validate, log_likelihood
from engine.pipeline.training import Fit

Report = dict[str, Any]


def build_report(
    fit: Fit, source: Input, test: LabelledCases | None, with_cv: bool
) -> tuple[Report, Findings, list[Notice]]:
    data, model, settings = fit.data, fit.model, fit.model.settings_in_use
    notices = [*source.notices, *spelling_notices(source.data), *fit.notices]
    matrix, likelihood = _score(model, fit.training)
    report: Report = {
        "model": settings.title,
        "settings": {setting.name: settings[setting] for setting in settings.in_effect},
        "rows": len(data),
        "skipped_rows": source.skipped_rows,
        "features": list(data.encoding.names),
        "label": data.label_name,
        "classes": dict(zip(data.class_names, data.counts.tolist(), strict=True)),
        "train_rows": len(fit.training),
        "train_error": _error(matrix),
        "test_rows": 0,
        "test_error": None,
        "confusion_on": "train",
        "confusion_classes": list(data.class_names),
        "confusion": matrix,
    }
    if test is not None:
        report |= _on_test_table(model, test)
        notices += _test_notices(fit, test)
    elif fit.is_test.any():
        held_out = data.subset(fit.is_test)
        report |= {"test_rows": len(held_out), "test_error": _error(_score(model, held_out)[0])}
    report |= _baseline(fit, report)
    if with_cv:
        folds = cross_validate(fit)
        report["cv_error"] = folds and 1 - folds.accuracy
        report["cv_folds"] = len(folds.fold_accuracies) if folds else 0
    if model.classifier.unit is Unit.LOG_ODDS:
        report["log_likelihood"] = likelihood
    found = Findings()
    try:
        found = own(fit) if (own := settings.family.find("report.findings")) else found
    except InputError as error:
        notices.append(Notice("no-coefficients", str(error)))
    notices += found.notices
    facts = {name: fit.facts[name] for name in settings.family.facts if name in fit.facts}
    lines = {settings.family.facts[name]: f"{value:,}" for name, value in facts.items()}
    report |= {**facts, **found.keys, "notices": [notice.text for notice in notices]}
    return report, found._replace(lines={**lines, **found.lines}), notices


def _baseline(fit: Fit, report: Report) -> Report:
    """Of always answering the commonest training class, on the rows of the confusion matrix."""
    commonest = int(fit.training.counts.argmax())
    error = 1 - baseline(np.array(report["confusion"]), commonest)
    return {"baseline_class": fit.data.class_names[commonest], "baseline_error": error}


def _score(model: Model, data: Dataset) -> tuple[list[list[int]], float]:
    """The confusion matrix and, for a model with probabilities, the log-likelihood."""
    size = len(model.classes)
    matrix, likelihood = np.zeros((size, size), int), 0.0
    for rows in blocks(len(data)):
        prediction = model.predict(data.points[rows])
        matrix += confusion(data.labels[rows], prediction.labels, size)
        likelihood += log_likelihood(data.labels[rows], prediction.per_class)
    return matrix.tolist(), likelihood


def _error(matrix: list[list[int]]) -> float:
    total = int(np.sum(matrix))
    return (total - int(np.trace(matrix))) / total


def _on_test_table(model: Model, test: LabelledCases) -> Report:
    matrix = confusion(test.labels, model.predict(test.points).labels, len(test.classes)).tolist()
    return {
        "test_rows": len(test.labels),
        "test_error": _error(matrix),
        "confusion_on": "test",
        "confusion_classes": test.classes,
        "confusion": matrix,
    }


def _test_notices(fit: Fit, test: LabelledCases) -> list[Notice]:
    notices = [replace(each, text=f"In the test table: {each.text}") for each in test.notices]
    tested = [test.classes[index] for index in np.unique(test.labels)]
    trained = [style.name for style in fit.model.trained_classes]
    if unseen := [name for name in tested if name not in trained]:
        text = f"Test rows of classes unseen in training count as errors: {listed(unseen)}."
        notices.append(Notice("unseen-classes", text))
    return notices
