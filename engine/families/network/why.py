"""Each class's score as a sum over the last hidden layer."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats
from engine.families.network.classifier import network_of
from engine.insight.answers.probe import Probe, Working
from engine.insight.sheet import Cell, unitless

_MOST_TERMS = 3


def _product(weight: float, response: float) -> str:
    factor = unitless(response, 2)
    return f"{unitless(weight)}×{f'({factor})' if response < 0 else factor}"


def working(probe: Probe) -> Working:
    network = network_of(probe.fit.model.classifier)
    *_, responses, scores = (values[:, 0] for values in network.forward(probe.features))
    weights, bias = network.layers[-1]
    terms: Floats = weights * responses
    # A unit that adds the same to every score decides nothing.
    order = np.argsort(-np.ptp(terms, axis=0), kind="stable")
    columns: dict[Cell, Sequence[str]] = {
        Cell("Bias"): [unitless(value) for value in bias],
        **{
            Cell(f"Unit {unit + 1}", help="The class's weight on it, times its response here."): [
                _product(weight, responses[unit]) for weight in weights[:, unit]
            ]
            for unit in order[:_MOST_TERMS]
        },
    }
    text = (
        "A score is a bias, plus a weight times the response of each unit in the last hidden layer."
    )
    if len(rest := order[_MOST_TERMS:]):
        columns[Cell(f"{len(rest)} more")] = [unitless(total) for total in terms[:, rest].sum(1)]
        text += " Those that matter most here come first."
    score = Cell("Score", help="The softmax gives the probabilities.")
    columns[score] = [unitless(value) for value in scores]
    return Working(text, probe.sheet(columns), probe.chart)
