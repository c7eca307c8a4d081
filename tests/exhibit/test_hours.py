from datetime import datetime

import pytest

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
    bright, tower = max(rig.wires.view().rgb), rig.look()
    rig.send("CLOSE")
    rig.press()
    assert (rig.mode, rig.look()) == ("closed", tower)
    assert max(rig.wires.view().rgb) < bright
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
