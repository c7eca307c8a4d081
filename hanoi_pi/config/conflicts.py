"""Settings that are each allowed, but not together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hanoi_pi.config.look import look_for
from hanoi_pi.config.problems import Problem, setting_of
from hanoi_pi.config.settings import Settings
from hanoi_pi.exhibit import play
from hanoi_pi.hardware.mapping import BLOCK
from hanoi_pi.hardware.pinout import HEADER_UARTS, SPI_PINS, UART_PINS, panel_pins
from hanoi_pi.hardware.settings import MAX7219_FASTEST_HZ, SPI_DRIVERS, UNICORN_SIDE
from hanoi_pi.puzzle import PEG_NAMES, Rules
from hanoi_pi.scenes.canvas import Look
from hanoi_pi.scenes.title import TitleError

PANEL_SIZE = ("display.width", "display.height", "display.driver")


Conflict = tuple[str, tuple[str, ...]]
"""A message; the key to change first, then all the others on which the conflict rests."""


class Checked(NamedTuple):
    settings: Settings
    look: Look | None
    problems: list[Problem]


def check(
    settings: Settings, emulated: bool, unread: Sequence[Problem] = (), look: Look | None = None
) -> Checked:
    """Nothing that rests on an `unread` key is told. A `look` that still holds saves making one."""
    checks = [_puzzle, _play, _panel_size, _panel_limits, _pins]
    found = [conflict for each in checks for conflict in each(settings)]
    if not emulated:
        found += _connections(settings)
    try:
        look = look or look_for(settings)
    except TitleError as error:
        keys = ("show.title_font", "show.title")
        keys = getattr(error, "keys", keys if settings.show.title_font else keys[::-1])
        found.append((str(error), (*keys, *PANEL_SIZE)))
    unsure = {problem.setting for problem in unread}
    problems = [
        Problem(message, next((key for key in keys if setting_of(key) in settings.given), keys[0]))
        for message, keys in found
        if unsure.isdisjoint(map(setting_of, keys))
    ]
    return Checked(settings, look, problems)


def _puzzle(settings: Settings) -> Iterator[Conflict]:
    puzzle = settings.puzzle
    for key, peg in (("puzzle.from", puzzle.source), ("puzzle.to", puzzle.target)):
        if peg >= puzzle.pegs:
            names = ", ".join(PEG_NAMES[: puzzle.pegs])
            message = f"there is no peg {PEG_NAMES[peg]}; write one of {names}."
            yield message, (key, "puzzle.pegs")
    if puzzle.source == puzzle.target:
        message = f"the tower would start and end on {puzzle.from_}; set from and to apart."
        yield message, ("puzzle.to", "puzzle.from", "puzzle.pegs")
    if puzzle.rules is not Rules.CLASSIC and puzzle.pegs != 3:
        message = f"the {puzzle.rules} rules need pegs = 3."
        yield message, ("puzzle.rules", "puzzle.pegs")
    if (settings.show.grow_to or puzzle.discs) < puzzle.discs:
        message = f"it must be at least puzzle.discs, {puzzle.discs}."
        yield message, ("show.grow_to", "puzzle.discs")


def _play(settings: Settings) -> Iterator[Conflict]:
    puzzle, pins = settings.puzzle, settings.buttons.peg_pins
    if pins and len(pins) != puzzle.pegs:
        message = f"it names {len(pins)} pins for {puzzle.pegs} pegs; give each peg one."
        yield message, ("buttons.peg_pins", "puzzle.pegs")
    if (pins or settings.play.one_button) and puzzle.discs > (limit := play.max_discs(puzzle.pegs)):
        message = f"a game on {puzzle.pegs} pegs has at most {limit} discs."
        yield message, ("puzzle.discs", "puzzle.pegs")


def _panel_size(settings: Settings) -> Iterator[Conflict]:
    display = settings.display
    for key, side in (("display.width", display.width), ("display.height", display.height)):
        if display.driver == "max7219" and side % BLOCK:
            message = f"{side} is not allowed; MAX7219 blocks make a multiple of {BLOCK}."
            yield message, (key, "display.driver")
        if display.driver == "unicornhathd" and side != UNICORN_SIDE:
            message = f"a Unicorn HAT HD is {UNICORN_SIDE} LEDs each way; leave this key out."
            yield message, (key, "display.driver")
    for key, tiles in (
        ("display.tiles", display.tiles),
        ("emulator.tiles", settings.emulator.tiles),
    ):
        if display.has_color and tiles and (display.width % tiles[0] or display.height % tiles[1]):
            message = (
                f"{display.width}x{display.height} LEDs do not divide into {list(tiles)} tiles."
            )
            yield message, (key, *PANEL_SIZE)


def _panel_limits(settings: Settings) -> Iterator[Conflict]:
    display = settings.display
    if display.has_color and display.current_limit_ma < display.dark_current_ma:
        message = (
            f"the panel draws more than that when dark; the minimum is {display.dark_current_ma}."
        )
        yield message, ("display.max_current_ma", *PANEL_SIZE)
    if display.driver == "max7219" and display.spi_hz > MAX7219_FASTEST_HZ:
        message = "that is too fast for a MAX7219; write 8000000 or less."
        yield message, ("display.spi_hz", "display.driver")
    selects = [name[2] for name in SPI_PINS.get(display.spi_bus, ()) if name.startswith("CE")]
    if display.driver in SPI_DRIVERS and selects and str(display.spi_device) not in selects:
        message = f"SPI bus {display.spi_bus} has only the devices {' and '.join(selects)}."
        yield message, ("display.spi_device", "display.spi_bus", "display.driver")


def _pins(settings: Settings) -> Iterator[Conflict]:
    display, buttons = settings.display, settings.buttons
    panel = ("display.driver", "display.spi_bus", "display.spi_device")
    bus = "SPI " * (display.driver != "ws2812")
    users: dict[int, tuple[str, tuple[str, ...]]] = {
        pin: (f"the panel ({bus}{name})", panel) for name, pin in panel_pins(display).items()
    }
    panel_port = display.serial_port if display.driver == "adalight" else None
    for key, port in (("display", panel_port), ("control", settings.control.serial_port)):
        if port in HEADER_UARTS:
            users |= {pin: (f"{key}.serial_port ({name})", ()) for name, pin in UART_PINS.items()}
    for key, pin in (
        ("buttons.start_pin", buttons.start_pin),
        *(("buttons.peg_pins", pin) for pin in buttons.peg_pins),
        ("lamp.pin", settings.lamp.pin),
        ("buzzer.pin", settings.buzzer.pin),
    ):
        if pin in users:
            user, keys = users[pin]
            user = "another of its pegs" if user == key else user
            yield (f"GPIO{pin} is claimed by both {key} and {user}; move one.", (key, *keys))
        elif pin is not None:
            users[pin] = key, (key,)


def _connections(settings: Settings) -> Iterator[Conflict]:
    display, web = settings.display, settings.web
    if display.driver == "adalight" and not display.serial_port:
        message = 'adalight needs display.serial_port, such as "/dev/serial/by-id/...".'
        yield message, ("display.serial_port", "display.driver")
    elif display.driver == "adalight" and display.serial_port == settings.control.serial_port:
        message = "the panel is on this port (display.serial_port); show control needs its own."
        yield message, ("control.serial_port",)
    if web.listen and not web.listen.is_loopback and not web.token_file:
        message = "anyone on the network could control the exhibit; set web.token_file as well."
        yield message, ("web.listen", "web.token_file")
