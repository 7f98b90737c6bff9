"""Numbers in messages."""

from decimal import Decimal

from engine.core.wording import percent, rounded_percent


def test_a_share_reads_the_same_however_it_was_worked_out():
    for wrong in range(2, 1999):
        error, accuracy = percent(wrong / 2000), percent(1 - wrong / 2000)
        assert error == percent(1 - (2000 - wrong) / 2000)
        assert Decimal(error[:-1]) + Decimal(accuracy[:-1]) == 100
    assert percent(1 - 142 / 160) == percent(18 / 160) == "11.2%"


def test_only_all_and_nothing_are_whole():
    assert [*map(percent, (0, 1e-9, 0.99999, 1))] == ["0%", "0.1%", "99.9%", "100%"]
    assert (rounded_percent(0, 2), rounded_percent(0.004, 0)) == ("0.00%", "0%")
