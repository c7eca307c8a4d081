"""Works out how a panel is wired: each answer rules out those that would look otherwise."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, get_args

from PIL import Image, ImageDraw

from hanoi_pi.hardware.display import Display
from hanoi_pi.hardware.drivers import driver_class
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.mapping import led_order
from hanoi_pi.hardware.settings import (
    COLOR_ORDERS,
    BlockOrientation,
    ColorOrder,
    DisplaySettings,
    Rotation,
)

Point = tuple[int, int]

LAYOUT_CHOICES = {
    "rotate": get_args(Rotation),
    "mirror": (False, True),
    "serpentine": (False, True),
}
BLOCK_CHOICES = {"block_orientation": get_args(BlockOrientation), "reverse_order": (False, True)}


class Wiring:
    """Seen as a chain of links: single LEDs, or on a MAX7219 panel whole blocks."""

    def __init__(self, display: DisplaySettings) -> None:
        self.display = display
        self.side = driver_class(display.driver).block
        self.links = display.leds // self.side**2

    @cached_property
    def order(self) -> list[int]:
        return led_order(self.display)

    def led(self, link: int, column: int = 0, row: int = 0) -> Point:
        """Where the visitor sees one LED of a link."""
        link = (link * self.side + row) * self.side + column
        top, left = divmod(self.order[link], self.display.width)
        return left, top

    def place(self, link: int) -> Point:
        left, top = self.led(link)
        return left // self.side, top // self.side


def layout_keys(display: DisplaySettings) -> dict[str, Any]:
    return LAYOUT_CHOICES | ({} if display.has_color else BLOCK_CHOICES)


def all_wirings(display: DisplaySettings) -> list[Wiring]:
    """Those that differ least from `display` come first, since several may be the same wiring."""
    keys = layout_keys(display)
    layouts = [dict(zip(keys, values, strict=True)) for values in product(*keys.values())]
    layouts.sort(key=lambda layout: sum(getattr(display, k) != v for k, v in layout.items()))
    return [Wiring(replace(display, **layout)) for layout in layouts]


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
    image: Image.Image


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
            answer = ask(Question(text, answers, display, _pattern(display, lit, "white")))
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
    probe, orders, known = replace(display, color_order="RGB"), COLOR_ORDERS, ""
    for primary in ("red", "lime"):
        left = {name: letter for letter, name in COLOR_NAMES.items() if letter not in known}
        lit = _pattern(display, F_POINTS, primary)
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


def _pattern(display: DisplaySettings, lit: Iterable[Point], pen: str) -> Image.Image:
    image = Image.new("RGB", display.size)
    ImageDraw.Draw(image).point(list(lit), pen)
    return image


def _last_check(display: DisplaySettings) -> Image.Image:
    image = _pattern(display, F_POINTS, "red")
    corner = display.width - 1, display.height - 1
    ImageDraw.Draw(image).line([(len(LETTER_F[0]) + 1, 0), corner], "lime")
    return image


BRIGHTNESS = 30
# WLED drops a picture after 2.5 s of silence.
RESEND_SECONDS = 0.5


@contextmanager
def showing(settings: DisplaySettings, wires: Wires, image: Image.Image) -> Iterator[None]:
    """Through the exhibit's own driver, so that the power limit holds for patterns too."""
    done = threading.Event()
    with closing(Display(settings, wires)) as display:
        display.show(image, BRIGHTNESS)
        display.wait()
        if display.problem:
            raise display.problem
        keeper = threading.Thread(target=_keep_lit, args=(display, done), daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()


def _keep_lit(display: Display, done: threading.Event) -> None:
    while not done.wait(RESEND_SECONDS):
        display.upkeep()
