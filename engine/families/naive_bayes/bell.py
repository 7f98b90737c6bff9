"""One feature's curve in one class."""

import numpy as np

from engine.core.arrays import Floats

# Where a curve is sampled, in deviations from its mean. A spike then keeps its peak.
STEPS = np.linspace(-3.5, 3.5, 43)


def log_density(values: Floats, means: Floats, deviations: Floats) -> Floats:
    with np.errstate(over="ignore"):
        squares = ((values - means) / deviations) ** 2
    logs: Floats = -np.log(deviations) - (squares + np.log(2 * np.pi)) / 2
    return logs


def curves(means: Floats, deviations: Floats) -> tuple[Floats, Floats]:
    """For each Gaussian, a row of values and a row of their densities."""
    values = means[:, None] + deviations[:, None] * STEPS
    return values, np.exp(-(STEPS**2) / 2) / (deviations[:, None] * np.sqrt(2 * np.pi))


def tallest(densities: Floats, deviations: Floats) -> float:
    """The height to make room for. Spikes are cut off, lest they flatten the other curves."""
    return float(densities[deviations > deviations.max() / 20].max())
