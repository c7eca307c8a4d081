"""What `check` has to say of a panel."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil
from typing import Any

from PIL.Image import Image

from hanoi_pi.hardware.driver import Conflict, Driver
from hanoi_pi.hardware.drivers import driver_class, driver_for, names
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.settings import DisplaySettings

PANEL_SIZE = ("display.width", "display.height", "display.driver")
BLOCK_KEYS = ("block_orientation", "reverse_order")
COLOR_KEYS = ("tiles", "color_order", "max_current_ma", "gamma")
FULL_RATE, SMOOTH_RATE = 60, 20
FASTER = {"spi_hz": "Raise display.spi_hz", "baud": "Raise display.baud and the controller's"}


def conflicts(
    display: DisplaySettings, emulator: Mapping[str, Any], emulated: bool
) -> Iterator[Conflict]:
    driver, (width, height) = driver_for(display), display.size
    yield from driver.conflicts(emulated)
    for key, side, fixed in zip(PANEL_SIZE, display.size, driver.size or (), strict=False):
        if side != fixed:
            message = f"a {display.driver} panel has {fixed} LEDs this way; leave this key out."
            yield message, (key, "display.driver")
    for section, tiles in (("display", display.tiles), ("emulator", emulator.get("tiles"))):
        if driver.color and tiles and (width % tiles[0] or height % tiles[1]):
            message = f"{width}x{height} LEDs do not divide into {list(tiles)} tiles."
            yield message, (f"{section}.tiles", *PANEL_SIZE)
    if driver.color and driver.current_limit_ma < driver.dark_ma:
        message = f"the panel draws more than that when dark; the minimum is {driver.dark_ma}."
        yield message, ("display.max_current_ma", *PANEL_SIZE)


def summary(display: DisplaySettings, pictures: Iterable[Image]) -> Iterator[str]:
    """`pictures` are some that the exhibit will show."""
    driver = driver_for(display)
    limit = f", at most {driver.current_limit_ma} mA" if driver.color else ""
    size = f"{display.width}x{display.height}"
    yield f"Panel: {display.driver}, {size}, brightness {display.brightness}%{limit}."
    yield _rate(driver)
    if driver.color:
        yield from _power(driver, list(pictures))
    yield from driver.remarks()
    others = [key for name in names() for key in driver_class(name).keys if key not in driver.keys]
    for key in dict.fromkeys((*(BLOCK_KEYS if driver.color else COLOR_KEYS), *others)):
        if getattr(display, key) != getattr(DisplaySettings(), key):
            yield f"Note: display.{key} does nothing on a {display.driver} panel."


def _rate(driver: Driver) -> str:
    if driver.frame_seconds <= 1 / FULL_RATE:
        return f"The link to it allows the full {FULL_RATE} frames a second."
    line = f"The link to it allows {1 / driver.frame_seconds:.1f} frames a second."
    if driver.frame_seconds <= 1 / SMOOTH_RATE:
        return line
    remedy = next((FASTER[key] for key in driver.keys if key in FASTER), "Use fewer LEDs")
    return f"{line} {remedy}, for smoother motion."


def _power(driver: Driver, pictures: list[Image]) -> Iterator[str]:
    light, brightness = Light(driver), driver.display.brightness
    for picture in pictures:
        light.levels(picture, 100)
    if light.ceiling == 100:
        return
    needed = max(light.milliamps(each, brightness or 100) for each in pictures)
    if not light.ceiling:
        line = "Warning: display.max_current_ma is too low to light the discs; the panel goes dark."
    elif light.ceiling < 1:
        line = "Note: the current limit holds brightness under 1%."
    else:
        line = f"Note: the current limit holds brightness to about {light.ceiling:.0f}%."
    if needed > driver.current_limit_ma:
        line += (
            f" Brightness {brightness or 100}% needs display.max_current_ma = "
            f"{100 * ceil(needed / 100)}, and a supply to match."
        )
    yield line
