"""Why this class? All that is known is what the estimator's methods return."""

from engine.families.estimator.fit import Own
from engine.insight.answers.probe import Probe, Working


def working(probe: Probe) -> Working:
    classifier = probe.fit.model.classifier
    assert isinstance(classifier, Own)
    if probe.fit.model.threshold is not None:
        return Working("The numbers are from its predict_proba.", probe.sheet({}), probe.chart)
    text = f"Its predict says “{probe.classes[probe.winner].name}”. "
    if scorer := classifier.estimator.trained.scorer:
        text += f"The numbers are from its {scorer}"
        disagrees = probe.per_class[probe.winner] < probe.per_class.max()
        text += ", which favours another class here." if disagrees else "."
    else:
        text += "It has no predict_proba or decision_function, so that class simply scores 1."
    return Working(text, probe.sheet({}), probe.chart)
