"""A network's shape, and how its training ended."""

from engine.families.network.classifier import network_of
from engine.insight.reports.findings import Findings
from engine.pipeline.training import Fit


def findings(fit: Fit) -> Findings:
    whole = fit.model.classifier
    sizes = network_of(whole.binary(0) if whole.strategy else whole).sizes
    keys: dict[str, object] = {"layers": sizes, "parameters": whole.stored_numbers}
    lines = {
        "Layers": ", ".join(map(str, sizes)) + " in each binary model" * bool(whole.strategy),
        "Parameters": f"{whole.stored_numbers:,}",
    }
    if (is_level := fit.facts.get("levelled_off")) is not None:
        keys["levelled_off"] = is_level
        lines["Loss at the end"] = "levelled off" if is_level else "still falling"
    return Findings(keys, lines)
