import logging

from tests.soak.museum import MISHAPS, Museum, assert_flat


def test_four_days_in_a_museum(tmp_path, caplog):
    caplog.set_level(logging.CRITICAL, "hanoi_pi")  # pytest would hold on to every record
    museum = Museum(tmp_path)
    museum.run(1200)
    assert set(+museum.mishaps) == {*MISHAPS, "change in a visit", "full disk"}
    assert_flat(museum.usage[1], museum.usage[-1])
