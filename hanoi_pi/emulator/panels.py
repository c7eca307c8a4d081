"""An emulated panel: a model of its chips, and LEDs that are wired its own way.

Where each LED hangs is worked out here afresh, from the LED to the wall. The drivers' mapping goes
from the picture to the LED, so a mistake in either shows as a scrambled picture.
"""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from random import Random

from PIL import Image

from hanoi_pi.emulator.models import Chips, model_for
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.scenes.view import View, view_of

Point = tuple[int, int]
SCREEN_GAMMA = 2.2
# An LED is far brighter than a screen, and the eye adapts: a tenth of the light looks nearly full.
ADAPTATION = 0.08
ONE_COLOR = [round(255 * (level / 255) ** ADAPTATION) for level in range(256)]
# By block_orientation, where the LED of a MAX7219's digit and bit is on its block.
BLOCK_PLACES: dict[int, Callable[[int, int], Point]] = {
    0: lambda digit, bit: (digit, bit),
    90: lambda digit, bit: (7 - bit, digit),
    -90: lambda digit, bit: (bit, 7 - digit),
    180: lambda digit, bit: (7 - digit, 7 - bit),
}


class Panel:
    def __init__(self, wiring: DisplaySettings, former: "Panel | None" = None) -> None:
        """If `former` has the same chips, they are taken over with what they show."""
        self.wiring, self.model = wiring, model_for(wiring.driver)
        self._order = (wiring.color_order or self.model.order) if wiring.has_color else "L"
        places = list(led_places(wiring))
        self._count = len(places), len(self._order)
        self.chips: Chips = self.model(*self._count)
        self._lock = threading.Lock()
        if former and (former.model, former._count) == (self.model, self._count):
            self.chips, self._lock = former.chips, former._lock
        self._peak: int = former._peak if former and former.wiring == wiring else 1
        self._seen: tuple[bytes, View] | None = None
        led_at = {place: led for led, place in enumerate(places)}
        leds = [led_at[x, y] for y in range(wiring.height) for x in range(wiring.width)]
        self._pick = None if leds == list(range(len(places))) else itemgetter(*leds, -1)

    def receive(self, transfer: bytes) -> None:
        with self._lock:
            self.chips.receive(transfer)

    def lose_power(self) -> None:
        self.chips = self.model(*self._count)

    def scramble(self, random: Random) -> None:
        with self._lock:
            self.chips.scramble(random)

    def view(self) -> View:
        with self._lock:
            levels = self.chips.levels()
        seen = self._seen
        if seen is None or seen[0] != levels:
            self._seen = seen = levels, view_of(self._picture(levels))
        return seen[1]

    def _picture(self, levels: bytes) -> Image.Image:
        planes = {}
        for place, letter in enumerate(self._order):
            plane = levels[place :: len(self._order)]
            plane = bytes(self._pick(plane + b"\0")) if self._pick else plane
            planes[letter] = Image.frombytes("L", self.wiring.size, plane)
        if "L" in planes:
            return planes["L"].point(ONE_COLOR)
        image = Image.merge("RGB", [planes[letter] for letter in "RGB"])
        # The eye is set by the brightest light yet; following each frame would add flicker.
        brightest = (n % 256 for n, count in enumerate(image.histogram()) if count)
        self._peak = max(self._peak, *brightest)
        return image.point(_exposure(self.model.light, self._peak))


def led_places(wiring: DisplaySettings) -> Iterator[Point]:
    """Where the visitor sees each LED, from the Pi outwards."""
    sideways = wiring.rotate in (90, 270)
    across, down = wiring.size[::-1] if sideways else wiring.size
    if wiring.has_color:
        tiles_across, tiles_down = wiring.tiles[::-1] if sideways else wiring.tiles
        places = _strung(across, down, across // tiles_across, down // tiles_down, wiring)
    else:
        places = _latched(across // 8, down // 8, wiring)
    for x, y in places:
        x = across - 1 - x if wiring.mirror else x
        left, up = across - 1 - x, down - 1 - y
        yield ((x, y), (y, left), (left, up), (up, x))[wiring.rotate // 90]


def _strung(
    across: int, down: int, width: int, height: int, wiring: DisplaySettings
) -> Iterator[Point]:
    for led in range(across * down):
        tile, within = divmod(led, width * height)
        (tile_y, tile_x), (y, x) = divmod(tile, across // width), divmod(within, width)
        x = width - 1 - x if wiring.serpentine and y % 2 else x
        yield tile_x * width + x, tile_y * height + y


def _latched(across: int, down: int, wiring: DisplaySettings) -> Iterator[Point]:
    for led in range(64 * across * down):
        row, column = divmod(led // 64, across)
        x, y = BLOCK_PLACES[wiring.block_orientation](led // 8 % 8, 7 - led % 8)
        column = across - 1 - column if wiring.reverse_order else column
        if wiring.serpentine and row % 2:
            column, x, y = across - 1 - column, 7 - x, 7 - y
        yield 8 * column + x, 8 * row + y


@lru_cache(maxsize=256)
def _exposure(light: Callable[[int], float], peak: int) -> list[int]:
    white = 255 * light(peak) ** ADAPTATION
    shares = (min(1.0, light(level) / light(peak)) for level in range(256))
    return [round(white * share ** (1 / SCREEN_GAMMA)) for share in shares] * 3
