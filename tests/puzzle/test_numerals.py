import sys

import pytest

from hanoi_pi.cli.puzzle_options import whole_number
from hanoi_pi.puzzle import digits


@pytest.mark.parametrize("zeros", [0, 1, 600, 4300, 10_000])
def test_numbers_of_any_size_go_out_and_come_back(zeros):
    limit = sys.get_int_max_str_digits()
    number, text = 7 * 10 ** (zeros + 1) + 3, "7" + "0" * zeros + "3"
    assert (digits(number), digits(-number)) == (text, "-" + text)
    assert whole_number(text, "K") == number
    assert sys.get_int_max_str_digits() == limit
