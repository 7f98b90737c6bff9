"""The γ that was used or, for a linear kernel, the coefficients in the data's own units."""

from dataclasses import replace

from engine.families.linear import report as linear
from engine.families.linear.classifier import Linear
from engine.families.svm.machine import machine_of
from engine.insight.reports.findings import Findings
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    model, machine = fit.model, machine_of(fit.model.classifier)
    if machine.kernel.kind != "linear":
        return Findings({"gamma": machine.kernel.gamma}, {"Gamma": f"{machine.kernel.gamma:.6g}"})
    if machine.strategy:
        flat = replace(model, classifier=Linear(machine.normals, machine.bias, machine.rule))
        return linear.binary_findings(flat, "Score of each binary model")
    first, second = (style.name for style in model.trained_classes)
    title = f"Score against {first}"
    return linear.class_findings(model, title, [second], machine.normals, machine.bias)
