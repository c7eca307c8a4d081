import pytest

from hanoi_pi.exhibit import button_filter
from tests.support.rig import Rig


def pulse(rig, *seconds):
    """Closes and opens the start button's contact in turn, for these lengths of time."""
    for number, length in enumerate(seconds):
        rig.wires.jam("start", number % 2 == 0)
        rig.wait(length)
    rig.wires.jam("start", False)
    rig.wait(0.1)


def test_pulses_under_5_ms_start_nothing():
    rig = Rig()
    pulse(rig, *[0.0049, 0.0001] * 200)
    assert (rig.mode, rig.loop.vitals().presses) == ("attract", 0)


@pytest.mark.parametrize(
    "tap",
    [
        (0.006,),
        (0.001, 0.001, 0.001, 0.002, 0.03, 0.001, 0.001, 0.002, 0.001),
        (0.008, 0.008, 0.008, 0.008, 0.008),
    ],
)
def test_a_bouncy_tap_counts_exactly_once(tap):
    rig = Rig()
    pulse(rig, *tap)
    assert (rig.mode, rig.loop.vitals().presses) == ("show", 1)


def test_the_emulators_bounce_counts_once():
    rig = Rig()
    rig.wires.bounce("start")
    rig.wait(1)
    assert rig.loop.vitals().presses == 1


def test_quick_taps_count_each():
    rig = Rig()
    pulse(rig, *[0.04, 0.04] * 5)
    assert rig.loop.vitals().presses == 5


@pytest.mark.parametrize(("width", "presses"), [(0.002, 0), (0.04, 1)])
def test_edges_that_reach_the_loop_late_keep_their_true_width(width, presses):
    rig = Rig()
    for closed, seconds in ((True, width), (False, 0.5)):
        rig.wires.jam("start", closed)
        rig.clock.time += seconds
    rig.wait(0.1)
    assert rig.loop.vitals().presses == presses


def test_a_spike_whose_second_edge_is_lost_starts_nothing():
    rig = Rig()
    pin = rig.wires.pin_factory().pin(17)
    rig.wires.jam("start", True)
    rig.wait(0.001)
    pin.edges = "none"
    rig.wires.jam("start", False)
    rig.wait(2)
    assert (rig.mode, rig.status["buttons"]) == ("attract", {"start": False})


def test_a_button_stuck_for_minutes_is_a_fault_and_the_exhibit_demonstrates():
    rig = Rig("show.attract = 'still'")
    rig.wires.jam("start", True)
    rig.wait(59)
    assert rig.faults == []
    rig.wait(10)
    assert (rig.mode, rig.faults) == ("attract", ["button-stuck"])
    assert rig.status["moves"] > 0
    rig.wires.jam("start", False)
    rig.wait(0.1)
    assert (rig.faults, rig.status["moves"]) == ([], 0)
    rig.press()
    assert rig.mode == "show"


def test_a_button_found_down_is_no_press_and_is_soon_a_fault():
    rig = Rig()
    rig.wires.unplug("buttons", True)
    rig.wait(1.5)
    assert rig.faults == ["buttons"]
    rig.wires.jam("start", True)
    rig.wires.unplug("buttons", False)
    rig.wait(7)
    assert (rig.faults, rig.loop.vitals().presses) == (["button-stuck"], 0)


def test_a_flicker_does_not_free_a_stuck_button():
    contact, _ = button_filter.settle(button_filter.connected(True, 0, 60), 10)
    contact, _ = button_filter.edge(contact, False, 11)
    contact, _ = button_filter.edge(contact, True, 11.01)
    contact, counted = button_filter.settle(contact, 12)
    assert (contact.stuck, counted) == (True, False)


def test_dense_noise_while_the_loop_is_busy_starts_nothing():
    rig = Rig()
    for number in range(1001):
        rig.wires.jam("start", number % 2 == 0)
        rig.clock.time += 0.0008
    # The loop wakes in mid-pulse, and must not judge by the first few of the edges that wait.
    rig.clock.later(0.001, lambda: rig.wires.jam("start", False))
    rig.wait(1)
    assert rig.loop.vitals().presses == 0


def test_every_spike_is_counted_as_noise_and_no_press_is():
    rig = Rig()
    pulse(rig, *[0.001, 0.002] * 1000)
    rig.press()
    assert (rig.status["noise"], rig.loop.vitals().presses) == (1000, 1)
