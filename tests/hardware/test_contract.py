"""What every driver must do, each through its real code path to a model of its chips."""

from contextlib import closing
from random import Random
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.clock import VirtualClock
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.hardware.display import open_display
from hanoi_pi.hardware.settings import DisplaySettings, Driver
from hanoi_pi.scenes import ink
from tests.support.rig import Rig, art

DRIVERS = get_args(Driver)
COLOR_DRIVERS = DRIVERS[1:]
each_driver = pytest.mark.parametrize("driver", DRIVERS)
each_color_driver = pytest.mark.parametrize("driver", COLOR_DRIVERS)


def rig_for(driver, more=""):
    return Rig(f"[display]\ndriver = '{driver}'\nwidth = 16\nheight = 16\n{more}")


def bare(driver, **settings):
    display = DisplaySettings(driver, 16, 16, **settings)
    wires = EmulatedWires(Settings(display=display), VirtualClock())
    return closing(open_display(display, "okabe-ito", wires)), wires


def milliamps(wires, driver):
    """1 mA an LED, and 20 mA for each colour at full."""
    levels = wires.panel.chips.levels()
    if driver == "apa102":  # the model rounds its 15/31 up
        return 256 + sum(max(0, level - 1) for level in levels) * 20 / 255
    return 256 + sum(levels) * 20 / 255


@each_driver
def test_the_panel_shows_what_was_drawn_throughout_a_show(driver):
    rig = rig_for(driver, "rotate = 90\nserpentine = true")
    rig.press()
    for _ in range(30):
        rig.wait(0.61)
        assert rig.look() == art(rig.screen.view())
    assert rig.faults == []


@each_driver
def test_closing_leaves_it_dark(driver):
    with rig_for(driver) as rig:
        rig.press(then=1.5)
        assert "#" in rig.look()
    assert "#" not in rig.look()


@each_driver
def test_a_still_picture_is_sent_again_every_second(driver):
    rig = rig_for(driver, "[show]\nattract = 'still'")
    tower, frames = rig.look(), rig.screen.frames
    rig.wires.panel.lose_power()
    rig.wait(1)
    assert rig.look() == tower
    rig.wait(9)
    assert rig.screen.frames - frames == 10


@each_driver
def test_it_comes_back_after_an_unplug(driver):
    rig = rig_for(driver, "[show]\nattract = 'still'")
    tower = rig.look()
    rig.wires.unplug("display", True)
    rig.wait(5)
    assert rig.faults == ["display"]
    rig.wires.unplug("display", False)
    rig.wait(1.1)
    assert (rig.faults, rig.look()) == ([], tower)


@each_driver
def test_brightness_0_is_dark_and_at_1_no_disc_vanishes(driver):
    inks = bytes([*map(ink.disc_ink, range(1, 8)), *map(ink.ghost_ink, range(1, 8)), ink.TEXT])
    opened, wires = bare(driver)
    with opened as display:
        light = []
        for brightness in (0, 1, 30, 100):
            display.show(inks.ljust(256, b"\0"), brightness)
            assert art(wires.view()).count("#") == (len(inks) if brightness else 0)
            light.append(sum(wires.panel.chips.levels()))
    assert light == sorted(set(light))


@each_color_driver
@given(limit=st.integers(256, 6000), brightness=st.integers(0, 100), seed=st.integers())
def test_no_frame_exceeds_the_current_limit(driver, limit, brightness, seed):
    random = Random(seed)
    opened, wires = bare(driver, max_current_ma=limit)
    with opened as display:
        for lit in (20, 256, 100, 256):
            inks = bytes(random.choices([ink.MARK, *range(ink.INKS)], k=lit))
            display.show(inks.ljust(256, b"\0"), brightness)
            assert milliamps(wires, driver) <= limit + 1e-6
            display.upkeep()


@each_color_driver
def test_the_limiter_uses_what_it_may_and_recovers_slowly(driver):
    opened, wires = bare(driver)
    with opened as display:
        display.show(bytes([ink.MARK]) * 256, 100)
        assert milliamps(wires, driver) > 256 + 400
        peaks = []
        for _ in range(60):
            display.show(bytes([ink.MARK]).ljust(256, b"\0"), 100)
            peaks.append(max(wires.panel.chips.levels()))
            display.upkeep()
    assert peaks[2] < 20
    assert peaks[-1] == (124 if driver == "apa102" else 255)


def test_gamma_is_corrected_once():
    # Okabe and Ito's yellow, F0 E4 42, each raised to 2.2.
    for gamma, levels in ((2.2, [223, 199, 13]), (1.0, [0xF0, 0xE4, 0x42])):
        opened, wires = bare("unicornhathd", gamma=gamma)
        with opened as display:
            display.show(bytes([ink.disc_ink(1)]) + bytes(255), 100)
            assert list(wires.panel.chips.levels()[:3]) == levels


@pytest.mark.parametrize(
    ("driver", "difference"),
    [
        ("max7219", "block_orientation = 0"),
        ("max7219", "reverse_order = true"),
        ("apa102", "serpentine = true"),
        ("adalight", "color_order = 'GRB'"),
        ("ws2812", "tiles = [2, 1]"),
    ],
)
def test_a_panel_wired_otherwise_scrambles_until_the_settings_say_so(driver, difference):
    right = rig_for(driver).wires.view()
    assert rig_for(driver, f"[emulator]\n{difference}").wires.view() != right
    assert rig_for(driver, difference).wires.view() == right


def test_a_ws2812_spi_panel_too_large_for_one_transfer_is_refused(monkeypatch):
    monkeypatch.setattr(EmulatedWires, "spi_buffer_bytes", lambda self: 4096)
    assert Rig("[display]\ndriver = 'ws2812-spi'\nwidth = 89\nheight = 5").faults == []
    (fault,) = Rig("[display]\ndriver = 'ws2812-spi'\nheight = 16").status["faults"]
    assert "spidev.bufsiz=4699" in fault["remedy"]
