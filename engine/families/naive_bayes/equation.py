"""Naive Bayes's scores, with each feature's mean and deviation in sight."""

from collections.abc import Iterator

from engine.core.arrays import Ints
from engine.families.gaussian import equation as gaussian
from engine.families.gaussian.units import has_own_units, means_and_deviations
from engine.files.models.equation import Writer


def lines(writer: Writer) -> Iterator[str]:
    is_plain = has_own_units(writer.model)
    return gaussian.lines(writer, _standardised if is_plain else gaussian.as_letters)


def _standardised(writer: Writer, index: int, rows: Ints) -> tuple[list[str], Iterator[str]]:
    means, deviations = (each[index] for each in means_and_deviations(writer.model))
    form = writer.either("((%s%s) / %s)", r"\left(\frac{%s%s}{%s}\right)")
    names, offsets = writer.variables, writer.origin - means
    terms = [
        form % (names[j], writer.signed(offsets[j]), writer.number(deviations[j])) for j in rows
    ]
    return terms, iter(())
