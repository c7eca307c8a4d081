from datetime import datetime
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rig import Rig, settings_from

WEEK = """
[hours]
timezone = "Europe/London"
daily = "9:00-17:00"
monday = "closed"
friday = "9am-noon, 10pm-2am"
closed_dates = ["*-12-25", 2027-03-02, 2027-03-03]
[hours.exceptions]
2027-03-01 = "10:00-11:00"
2027-03-03 = "open"
2027-03-27 = "20:00-01:30"
2027-10-30 = "20:00-01:30"
"""
YEAR = 365 * 86_400


def unix(moment):
    return datetime.fromisoformat(moment).timestamp()


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2027-01-05 08:59:59Z", False),
        ("2027-01-05 09:00Z", True),
        ("2027-01-05 17:00Z", False),
        ("2027-01-04 12:00Z", False),  # a Monday
        ("2027-01-08 12:30Z", False),
        ("2027-01-09 01:59Z", True),  # Friday night
        ("2027-01-09 02:00Z", False),
        ("2027-07-06 08:30Z", True),  # summer time
        ("2027-07-06 16:30Z", False),
        ("2030-12-25 12:00Z", False),
        ("2027-03-01 10:30Z", True),  # an exception on a Monday
        ("2027-03-02 12:00Z", False),
        ("2027-03-03 23:00Z", True),  # an exception outranks a closed date
        ("2027-03-28 00:59Z", True),  # 01:30 is skipped this night
        ("2027-03-28 01:31Z", False),
        ("2027-10-31 00:29Z", True),  # 01:30 comes twice this night
        ("2027-10-31 00:31Z", False),
        ("2027-10-31 01:15Z", False),
    ],
)
def test_the_table_is_kept(moment, is_open):
    assert settings_from(WEEK).hours.is_open(unix(moment)) == is_open


@pytest.mark.parametrize(
    ("table", "is_open"), [('tuesday = "9-17"', False), ('monday = "closed"', True)]
)
def test_a_weekday_that_is_not_listed(table, is_open):
    assert settings_from(f"[hours]\n{table}").hours.is_open(unix("2027-01-07 12:00Z")) == is_open


def test_a_visit_outlasts_closing_time_and_then_the_panel_is_dark():
    rig = Rig(WEEK, unix("2027-01-05 16:59:55Z"))
    rig.press(then=10)
    assert rig.mode == "show"
    rig.wait(10)
    assert rig.mode == "closed"
    assert "#" not in rig.look()


def test_it_opens_by_itself():
    rig = Rig(WEEK, unix("2027-01-05 08:59:55Z"))
    assert rig.mode == "closed"
    rig.wait(6)
    assert rig.mode == "attract"


def test_a_press_wakes_it_for_one_visit():
    rig = Rig(WEEK, unix("2027-01-05 03:00Z"))
    rig.press()
    assert rig.mode == "show"
    assert "#" in rig.look()
    rig.wait(20)
    assert rig.mode == "closed"


def test_dim_and_deaf_when_so_set():
    rig = Rig("hours.when_closed = 'dim'\nhours.wake = false")
    bright = max(rig.wires.view().rgb)
    rig.send("CLOSE")
    rig.press()
    assert rig.mode == "closed"
    assert 0 < max(rig.wires.view().rgb) < bright
    assert rig.send("START") == "ERR the exhibit is closed; send OPEN first"


def test_open_close_and_auto_override():
    rig = Rig(WEEK, unix("2027-01-05 03:00Z"))
    replies = [rig.send(line) for line in ("OPEN", "START", "CLOSE", "OPEN", "AUTO")]
    assert replies == ["OK attract", "OK show", "OK closed", "OK attract", "OK closed"]


def test_with_an_untrusted_clock_it_stays_open_and_says_why():
    rig = Rig(WEEK, unix("2027-01-05 03:00Z"))
    rig.clock.is_trusted = False
    rig.wait(1.1)
    assert (rig.mode, rig.faults) == ("attract", ["clock"])
    rig.clock.is_trusted = True
    rig.wait(1.1)
    assert (rig.mode, rig.faults) == ("closed", [])


@pytest.mark.parametrize("hours", ["", "hours.daily = 'open'\nhours.trust_clock = true"])
def test_an_untrusted_clock_is_no_fault_where_it_does_not_matter(hours):
    rig = Rig(hours)
    rig.clock.is_trusted = False
    rig.wait(2)
    assert rig.faults == []


@pytest.mark.parametrize("jump", [YEAR, -YEAR])
@pytest.mark.parametrize("command", ["START", "PEG A"])
def test_a_jump_of_a_year_disturbs_no_animation_or_time_out(jump, command):
    steady, jumping = Rig(), Rig()
    films = [rig.film() for rig in (steady, jumping)]
    for rig in (steady, jumping):
        rig.send(command)
        rig.wait(3.5)
        rig.clock.wall_offset += jump * (rig is jumping)
        rig.wait(30)
    assert films[0] == films[1]
    assert jumping.mode == "attract"


def hours_with(lines):
    return settings_from(f"[hours]\ntimezone = 'UTC'\n{lines}").hours


@pytest.mark.parametrize(
    ("dates", "closed", "opened"),
    [
        ("2027-06-01..2027-08-31", "2027-06-01 2027-08-31", "2027-05-31 2027-09-01 2028-07-01"),
        ("2027-12-24..2028-01-02", "2027-12-31 2028-01-02", "2027-01-01 2028-01-03 2028-12-25"),
        ("*-06-01..*-08-31", "2027-06-01 2031-08-31", "2027-05-31 2031-09-01"),
        ("*-12-24..*-01-02", "2027-12-24 2028-01-01 2035-01-02", "2027-12-23 2028-01-03"),
        ("*-02-01..*-02-29", "2027-02-28 2028-02-29", "2027-03-01 2028-03-01"),
    ],
)
def test_closed_for_a_season(dates, closed, opened):
    hours = hours_with(f"closed_dates = ['{dates}']")
    days = sorted(f"{closed} {opened}".split())
    assert [day for day in days if not hours.is_open(unix(f"{day} 12:00Z"))] == closed.split()


def test_an_exception_opens_a_day_of_a_closed_season():
    hours = hours_with("closed_dates = ['*-06-01..*-08-31']\nexceptions = {2027-07-14 = '10-14'}")
    assert hours.next_opening(unix("2027-06-02 12:00Z")) == unix("2027-07-14 10:00Z")
    assert hours.next_opening(unix("2027-07-14 12:00Z")) == unix("2027-09-01 00:00Z")


@given(st.integers(0, YEAR))
def test_the_next_change_is_the_first_minute_that_differs(offset):
    hours, now = settings_from(WEEK).hours, unix("2027-01-01 00:00Z") + offset
    halves = count(now // 1800 * 1800 + 1800, 1800)
    first = next(half for half in halves if hours.is_open(half) != hours.is_open(now))
    assert hours.next_change(now) == first


@pytest.mark.parametrize("lines", ["", "daily = 'open'", "daily = 'closed'"])
def test_hours_that_never_change(lines):
    hours = hours_with(lines)
    assert (hours.next_change(YEAR), hours.next_opening(YEAR)) == (None, None)
