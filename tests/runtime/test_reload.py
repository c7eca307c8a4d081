"""The exhibit outlives its settings."""

import sqlite3
import threading
from contextlib import closing

import pytest

from hanoi_pi.statistics.reading import read_summary
from tests.support.processes import eventually
from tests.support.rig import Rig

BASE = "buttons.peg_pins = [5, 6, 13]\nlamp.pin = 12\n"
LIVE = [
    "",
    "display.brightness = 80",
    "show.seconds_per_move = 2",
    "show.language = 'ja'\nshow.title = 'HELLO'",
    "hours.daily = '9:00-10:00'",
    "display.rotate = 180",
    "display.spi_hz = 500000",
    "buttons.start_pin = 16",
    "buzzer.pin = 26",
    "play.any_peg = true",
    "puzzle.discs = 'many'",
]


def is_lit(view):
    return any(view.rgb)


@pytest.mark.parametrize("change", LIVE)
@pytest.mark.parametrize(("buttons", "mode"), [(["start"], "show"), (["A", "B", "A"], "play")])
def test_the_visit_goes_on_with_no_dark_frame(change, buttons, mode):
    rig = Rig(BASE)
    rig.press(*buttons, then=1.2)
    before, frames = rig.status, rig.film()
    rig.reload(BASE + change)
    assert rig.mode == mode
    assert (rig.status["towers"], rig.status["moves"]) == (before["towers"], before["moves"])
    rig.wait(1.5)
    assert all(is_lit(view) for _, view in frames)
    assert rig.faults == (["settings"] if "many" in change else [])
    assert rig.loop.vitals().visits == {}


@pytest.mark.parametrize("change", LIVE[:5])
def test_no_transfer_darkens_a_panel_whose_keys_are_the_same(change):
    rig = Rig()
    lit, deliver = [], rig.wires.cable.receive
    rig.wires.cable.receive = lambda data: (deliver(data), lit.append(is_lit(rig.wires.view())))
    rig.press()
    for _ in range(50):
        rig.reload(change)
        rig.wait(0.02)
    assert set(lit) == {True}


@pytest.mark.parametrize("change", ["puzzle.discs = 3", "puzzle.to = 'B'", "display.width = 64"])
def test_another_puzzle_or_panel_size_ends_the_visit_and_counts_it(change):
    rig = Rig()
    rig.press(then=2)
    rig.reload(change)
    assert (rig.mode, rig.faults) == ("attract", [])
    assert rig.loop.vitals().visits == {("show", "abandoned"): 1}
    assert len(rig.look().split()[0]) == (64 if "64" in change else 32)


def test_a_games_best_count_and_hint_follow_the_new_goals():
    puzzle = BASE + "puzzle = {discs = 2, rules = 'adjacent'}\n"
    rig = Rig(puzzle)
    rig.press(*"ABBCABCBBA")  # the large disc is on B, and the small one on A
    rig.wait(7)
    seen = []
    for any_peg in ("false", "true", "false"):
        rig.reload(f"{puzzle}play.any_peg = {any_peg}")
        seen.append((rig.mode, rig.status["total"], rig.loop.state.activity.hint))
    assert [each[:2] for each in seen] == [("play", "8"), ("play", "4"), ("play", "8")]
    assert [each[2] for each in seen] == [(2, 1, 2), (1, 0, 1), (2, 1, 2)]


@pytest.mark.parametrize("lifts", ["", "B"])
def test_a_tower_on_a_peg_that_now_wins_has_won(lifts):
    rig = Rig(BASE + "puzzle.discs = 2\n")
    rig.press(*"ACABCB", *lifts, then=0.5)
    assert rig.mode == "play"
    frames = rig.film()
    rig.reload(BASE + "puzzle.discs = 2\nplay.any_peg = true")
    assert (rig.mode, rig.events[-1]) == ("finale", "EVENT FINISH 3")
    assert (rig.status["towers"], rig.status["held"]) == ([[], [2, 1], []], None)
    assert rig.loop.vitals().visits == {("game", "finished"): 1}
    rig.wait(1)
    assert all(is_lit(view) for _, view in frames)


def test_a_peg_that_no_longer_wins_lets_the_game_go_on():
    rig = Rig(BASE + "puzzle.discs = 2\nplay.any_peg = true")
    rig.press(*"ACABC")
    rig.reload(BASE + "puzzle.discs = 2")
    rig.press("B")
    assert rig.mode == "play"
    rig.press(*"BABCAC")
    assert rig.events[-1] == "EVENT FINISH 6"


def test_another_driver_of_the_same_size_shows_the_same_visit():
    rig = Rig()
    rig.press(then=2)
    rig.reload("display.driver = 'apa102'")
    assert (rig.mode, rig.faults) == ("show", [])
    assert len(rig.image().getcolors()) > 3


def test_a_new_speed_applies_to_the_disc_in_flight():
    rig = Rig("puzzle.discs = 2")
    rig.send("START")
    rig.wait(1.5)
    rig.reload("puzzle.discs = 2\nshow.seconds_per_move = 10")
    rig.wait(4.9)
    assert (rig.status["moves"], rig.status["held"]) == (1, 2)
    rig.wait(0.2)
    assert rig.status["moves"] == 2


def test_new_hours_close_an_idle_exhibit_at_once():
    rig = Rig()
    rig.reload("hours.daily = 'closed'")
    assert (rig.mode, "#" in rig.look()) == ("closed", False)


def test_pins_may_swap():
    rig = Rig("buttons.start_pin = 17\nlamp.pin = 12")
    rig.reload("buttons.start_pin = 12\nlamp.pin = 17")
    rig.press()
    assert (rig.mode, rig.faults) == ("show", [])


def test_a_standing_fault_is_counted_once_and_the_counters_live_on(tmp_path):
    with Rig(stats_path=tmp_path / "s.db") as rig:
        rig.press()
        rig.wires.unplug("display", True)
        rig.wait(2)
        before, seen = rig.loop.vitals(), []
        rig.loop.watch(lambda: seen.append([fault.code for fault in rig.loop.state.faults]))
        for change in ("", "display.brightness = 9", "display.spi_hz = 500000"):
            rig.reload(change)
            rig.wait(2)
        after = rig.loop.vitals()
        assert rig.recorder.flush()
    assert all(faults == ["display"] for faults in seen)
    assert (after.started, after.last_press, after.presses) == (
        before.started,
        before.last_press,
        1,
    )
    assert dict(read_summary(tmp_path / "s.db").faults) == {"display": 1}


def test_visits_that_wait_for_a_locked_database_outlive_a_reload(tmp_path):
    def visit():
        rig.send("START")
        rig.send("STOP")

    with Rig(stats_path=tmp_path / "s.db") as rig:
        visit()
        assert rig.recorder.flush()
        with closing(sqlite3.connect(tmp_path / "s.db")) as other:
            other.execute("BEGIN EXCLUSIVE")
            for _ in range(5):
                visit()
            assert not rig.recorder.flush()
            rig.reload("display.brightness = 9")
        visit()
    assert read_summary(tmp_path / "s.db").total.shows == 7


def test_plain_overrides_last_until_a_good_reload():
    rig = Rig()
    rig.send("BRIGHTNESS 77")
    rig.send("CLOSE")
    rig.reload("puzzle.discs = 0")
    assert (rig.status["brightness"], rig.mode) == (77, "closed")
    rig.reload("")
    assert (rig.status["brightness"], rig.mode, rig.faults) == (30, "attract", [])


def test_mistakes_are_told_with_their_lines_until_they_are_mended():
    rig = Rig("puzzle.discs = 3")
    rig.reload("[puzzle]\ndiscs = 5\npegs = 2\n")
    setup = rig.loop.setup()
    assert [(m.key, m.line) for m in setup.mistakes] == [("puzzle.pegs", 3)]
    assert setup.settings.puzzle.discs == rig.status["discs"] == 3
    rig.reload("puzzle.discs = 5")
    assert (rig.loop.setup().mistakes, rig.status["discs"]) == ((), 5)


def test_a_backlog_of_slow_commands_does_not_freeze_the_picture():
    rig = Rig()
    turns = []

    def slow(reply):
        rig.clock.time += 0.09

    rig.loop.watch(lambda: turns.append(rig.clock.now()))
    for _ in range(30):
        rig.loop.submit("START 3", slow)
    rig.wait(3)
    assert max(b - a for a, b in zip([0, *turns], turns, strict=False) if b < 2.7) < 0.2


def test_files_and_tall_towers_wait_for_the_worker_while_the_picture_moves():
    replies, gate = [], threading.Event()
    with Rig("puzzle.rules = 'cyclic'") as rig:
        rig.worker.start()
        rig.worker.ask(gate.wait)
        rig.ask_reload()
        for line in ["SET display.brightness 9"] + ["START 10000"] * 99:
            rig.loop.submit(line, replies.append)
        frames = rig.film()
        rig.wait(5)
        assert len(frames) > 2
        assert {reply.cause for reply in replies} == {"busy"}
        gate.set()
        eventually(lambda: rig.wait(0) or len(replies) == 100)
        assert [reply for reply in replies if reply.ok] == ["OK attract", "OK show"]
        assert (rig.status["discs"], rig.status["brightness"]) == (10_000, 9)
