import gc
import logging
import threading

import pytest

from hanoi_pi.exhibit.faults import Fault, FaultCode
from tests.support.rig import Rig

STILL = "show.attract = 'still'\n"


@pytest.mark.parametrize("command", ["STATUS", "CLOSE"])
def test_a_scrambled_chain_heals_within_two_seconds_even_on_a_still_picture(command):
    rig = Rig(STILL)
    rig.send(command)
    for pause in (0.1, 0.5, 0.99):
        rig.wait(pause)
        healthy = rig.wires.view()
        rig.wires.scramble()
        assert rig.wires.view() != healthy
        rig.wait(1.01)
        assert rig.wires.view() == healthy


def test_healing_does_not_blink():
    rig = Rig(STILL)
    views, deliver = set(), rig.wires.cable.receive
    rig.wires.cable.receive = lambda data: (deliver(data), views.add(rig.wires.view()))
    rig.wait(5)
    assert len(views) == 1


def test_a_lost_panel_is_logged_once_with_its_remedy_and_the_show_goes_on(caplog):
    caplog.set_level(logging.INFO)
    rig = Rig()
    rig.wires.unplug("display", True)
    rig.wait(3)
    caplog.clear()
    rig.press(then=100)
    assert not caplog.records
    assert rig.events[-1] == "EVENT FINISH 15"
    (fault,) = rig.status["faults"]
    assert "/dev/spidev0.0 does not exist" in fault["message"]
    assert "raspi-config" in fault["remedy"]
    rig.wires.unplug("display", False)
    rig.wait(1.1)
    assert (rig.faults, caplog.messages) == ([], ["The display fault is over."])


def test_a_fault_that_flaps_for_a_week_logs_little(caplog):
    caplog.set_level(logging.INFO)
    rig = Rig(STILL)
    for step in range(2016):
        fault = Fault(FaultCode.SETTINGS, f"{step:01000}", "Mend it.")
        for news in (fault, None):
            rig.report(FaultCode.SETTINGS, news)
            rig.clock.time += 150
            rig.wait(0)
    assert 10_000 < len(caplog.text) < 150_000


def test_broken_settings_mark_the_idle_picture_until_they_are_mended():
    rig = Rig(STILL)
    sound = rig.look()
    rig.reload("puzzle.discs = 0")
    assert rig.look() != sound
    rig.reload(STILL)
    assert rig.look() == sound


def test_a_flood_of_commands_cannot_hold_back_a_frame():
    rig = Rig()
    rig.press(then=0.4)
    replies, frames = [], rig.screen.frames
    for _ in range(1000):
        rig.loop.submit("STATUS", replies.append)
    rig.clock.time += 0.02
    rig.loop.turn()
    assert rig.screen.frames == frames + 1
    assert 0 < len(replies) < 100


def test_10000_reconnections_leave_memory_and_threads_flat():
    rig = Rig(STILL + "display.width = 8")

    def reconnect(times):
        for _ in range(times):
            for unplugged in (True, False):
                rig.wires.unplug("display", unplugged)
                rig.clock.time += 1
                rig.loop.turn()
        gc.collect()
        return len(gc.get_objects()), threading.active_count()

    objects, threads = reconnect(100)
    frames = rig.screen.frames
    objects_after, threads_after = reconnect(10_000)
    assert rig.screen.frames - frames == 10_000
    assert objects_after - objects < 100
    assert threads_after <= threads


def test_a_closing_exhibit_leaves_no_command_unanswered():
    replies = []
    with Rig() as rig:
        rig.loop.submit("STATUS", replies.append)
    rig.loop.submit("STATUS", replies.append)
    assert replies == ["ERR the exhibit is stopping"] * 2
