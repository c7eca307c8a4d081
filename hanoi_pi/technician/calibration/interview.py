"""The questions. Each answer rules out the wirings on which the pattern would look otherwise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import get_args

from PIL import Image, ImageDraw

from hanoi_pi.hardware.settings import ColorOrder, DisplaySettings
from hanoi_pi.scenes import ink
from hanoi_pi.technician.calibration.wirings import Point, Wiring, all_wirings

# No turn or mirroring of an F looks like another.
LETTER_F = ("####", "#...", "###.", "#...", "#...")
F_POINTS = [(x, y) for y, row in enumerate(LETTER_F) for x, dot in enumerate(row) if dot == "#"]
COLOR_NAMES = {"R": "red", "G": "green", "B": "blue"}
YES, NO = "yes", "no"


@dataclass(frozen=True)
class Question:
    text: str
    answers: Sequence[str]
    """Words, or small pictures of several lines."""
    display: DisplaySettings
    """The settings with which to send the pattern."""
    inks: bytes


Ask = Callable[[Question], str]


def calibrate(display: DisplaySettings, ask: Ask) -> DisplaySettings | None:
    """The settings that match the panel, or None if the last check looks wrong."""
    found = _find_layout(display, ask)
    if display.has_color:
        found = replace(found, color_order=_find_color_order(found, ask))
    letter = "a red F" if display.has_color else "an F"
    line = "green line" if display.has_color else "line"
    text = (
        f"Is there {letter}, the right way round, at the top left, and one unbroken {line} down "
        "to the bottom right?"
    )
    return found if ask(Question(text, (YES, NO), found, _last_check(found))) == YES else None


def _find_layout(display: DisplaySettings, ask: Ask) -> DisplaySettings:
    wirings = all_wirings(display)
    probe, thing = wirings[0], "LED" if display.has_color else "block"

    def narrow(text: str, lit: Iterable[Point], sight: Callable[[Wiring], str]) -> None:
        answers = sorted(set(map(sight, wirings)))
        if len(answers) > 1:
            answer = ask(Question(text, answers, display, _inks(display, lit, ink.MARK)))
            wirings[:] = [wiring for wiring in wirings if sight(wiring) == answer]

    def ask_about(link: int) -> None:
        if link:
            text = f"Two {thing}s are lit. How do they lie?"
            narrow(text, _whole(probe, 0) + _whole(probe, link), lambda w: _lie(w, link))
        if not display.has_color:
            text = "Which of these does the lit shape look like?"
            narrow(text, _letter(probe, link), lambda w: _sketch(_letter(w, link)))

    narrow(f"One {thing} is lit. Where is it?", _whole(probe, 0), _corner)
    for link in range(probe.links):
        if len({(wiring.led(link), wiring.led(link, 1)) for wiring in wirings}) > 1:
            ask_about(link)
    return wirings[0].display


def _find_color_order(display: DisplaySettings, ask: Ask) -> ColorOrder:
    """With the order set to RGB, red ink drives the wire's first colour and green its second."""
    probe, orders, known = replace(display, color_order="RGB"), get_args(ColorOrder), ""
    for primary in (ink.RED, ink.GREEN):
        left = {name: letter for letter, name in COLOR_NAMES.items() if letter not in known}
        lit = _inks(display, F_POINTS, primary)
        known += left[ask(Question("What colour is the lit shape?", list(left), probe, lit))]
    order: ColorOrder = next(order for order in orders if order.startswith(known))
    return order


def _whole(wiring: Wiring, link: int) -> list[Point]:
    return [wiring.led(link, *point) for point in product(range(wiring.side), repeat=2)]


def _letter(wiring: Wiring, link: int) -> list[Point]:
    return [wiring.led(link, x + 2, y + 1) for x, y in F_POINTS]


def _corner(wiring: Wiring) -> str:
    left, top = wiring.place(0)
    vertical = ("bottom" if top else "top") * (wiring.display.height > wiring.side)
    horizontal = ("right" if left else "left") * (wiring.display.width > wiring.side)
    return f"at the {vertical} {horizontal}".replace("  ", " ").strip()


def _lie(wiring: Wiring, link: int) -> str:
    (x0, y0), (x1, y1) = wiring.place(0), wiring.place(link)
    touching = {(1, 0): "side by side", (0, 1): "one on top of the other"}
    return touching.get((abs(x1 - x0), abs(y1 - y0)), "apart, or corner to corner")


def _sketch(points: Sequence[Point]) -> str:
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*points, strict=True))
    return "\n".join("".join("#" if (x, y) in points else " " for x in xs) for y in ys)


def _inks(display: DisplaySettings, lit: Iterable[Point], pen: int) -> bytes:
    image = Image.new("L", display.size)
    ImageDraw.Draw(image).point(list(lit), pen)
    return image.tobytes()


def _last_check(display: DisplaySettings) -> bytes:
    image = Image.frombytes("L", display.size, _inks(display, F_POINTS, ink.RED))
    corner = display.width - 1, display.height - 1
    ImageDraw.Draw(image).line([(len(LETTER_F[0]) + 1, 0), corner], ink.GREEN)
    return image.tobytes()
