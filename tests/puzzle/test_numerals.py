import sys
from decimal import Decimal

import pytest

from hanoi_pi.puzzle import digits
from hanoi_pi.puzzle.numerals import from_digits


@pytest.mark.parametrize(
    "number", [0, 7, 10**600 - 1, 10**600, 10**1200 + 1, 3**10_000], ids=int.bit_length
)
def test_numbers_of_any_size_go_out_and_come_back(number):
    limit = sys.get_int_max_str_digits()
    assert digits(number) == str(Decimal(number))
    assert digits(-number) == str(Decimal(-number))
    assert from_digits(digits(number)) == number
    assert sys.get_int_max_str_digits() == limit
