"""The vote as a formula."""

from collections.abc import Iterator

from engine.families.knn.fit import Neighbours
from engine.files.models.equation import Writer

_SHARE = (
    "P(c) = Σ wᵢ·[yᵢ = c] / Σ wᵢ, summed over the %s nearest points",
    r"P(c) = \frac{\sum_i w_i \, [y_i = c]}{\sum_i w_i} \quad \text{over the %s nearest points}",
)
_WEIGHTS = {False: ("wᵢ = 1", "w_i = 1"), True: ("wᵢ = 1 / dᵢ", "w_i = 1 / d_i")}
_DISTANCES = {
    "euclidean": ("dᵢ = √(Σⱼ (zⱼ - zᵢⱼ)²)", r"d_i = \sqrt{\sum_j (z_j - z_{ij})^2}"),
    "manhattan": ("dᵢ = Σⱼ |zⱼ - zᵢⱼ|", r"d_i = \sum_j |z_j - z_{ij}|"),
    "chebyshev": ("dᵢ = maxⱼ |zⱼ - zᵢⱼ|", r"d_i = \max_j |z_j - z_{ij}|"),
}


def lines(writer: Writer) -> Iterator[str]:
    knn = writer.model.classifier
    assert isinstance(knn, Neighbours)
    yield writer.either(*_SHARE) % knn.k
    yield writer.either(*_WEIGHTS[knn.weighted])
    yield writer.either(*_DISTANCES[knn.metric])
    yield f"z = {writer.features_in_words}"
    if count := len(writer.duels):
        yield writer.notation.name(f"Each of the {count} binary models holds its own vote.")
