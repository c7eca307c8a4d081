"""A quick, seeded cousin of the fuzzing campaign: its seeds, with a stretch of each replaced."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.targets import SEEDS

debris = st.binary(max_size=8) | st.text("[]{}=\"'#\\,.:-\r\n 09５＝", max_size=8).map(str.encode)


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
@given(data=st.data())
def test_damaged_input_gets_a_value_or_the_parsers_own_error(target, data):
    seed = data.draw(st.sampled_from(SEEDS[target]))
    start = data.draw(st.integers(0, len(seed)))
    target(seed[:start] + data.draw(debris) + seed[start + data.draw(st.integers(0, 5)) :])
