"""A network written out unit by unit."""

from collections.abc import Iterator

from engine.families.network import ACTIVATION
from engine.families.network.classifier import network_of
from engine.files.models.equation import Writer

_SOFTMAX = "P(c) = exp(s(c)) / Σₖ exp(s(k))", r"P(c) = \frac{e^{s(c)}}{\sum_k e^{s(k)}}"


def lines(writer: Writer) -> Iterator[str]:
    """z is a hidden unit's sum, by layer and place, and s a class's score."""
    network, notation = network_of(writer.model.classifier), writer.notation
    unit = writer.either("z%d_%d", "z^{(%d)}_{%d}")
    activation = notation.name(ACTIVATION.choices[network.activation])
    sides = [
        [unit % (depth, place + 1) for place in range(size)]
        for depth, size in enumerate(network.sizes[1:-1], 1)
    ]
    sides.append([f"s({name})" for name in writer.classes])
    writer.definitions.append(writer.either(*_SOFTMAX))
    yield from writer.sums(sides[0], *network.layers[0])
    for inputs, outputs, layer in zip(sides, sides[1:], network.layers[1:], strict=False):
        shown = [f"{notation.times}{activation}({name})" for name in inputs[: writer.detail.terms]]
        more = f" + {notation.more}" * (len(shown) < len(inputs))
        for side, weights, bias in zip(outputs, *layer, strict=True):
            terms = (writer.signed(w) + name for w, name in zip(weights, shown, strict=False))
            yield f"{side} = {writer.number(bias + 0.0)}{''.join(terms)}{more}"
