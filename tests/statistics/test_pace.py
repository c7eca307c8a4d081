from hanoi_pi.statistics.pace import Pace


def test_a_queue_of_real_visitors_is_written_within_a_second():
    pace = Pace(0)
    assert {pace.rest_after_write(now) for now in range(0, 86_400, 19)} == {1}


def test_a_flood_is_written_four_times_a_minute():
    pace, now, writes = Pace(0), 0, 0
    while now < 86_400:
        now += pace.rest_after_write(now)
        writes += 1
    assert 4 * 1440 <= writes <= 4 * 1440 + 41
