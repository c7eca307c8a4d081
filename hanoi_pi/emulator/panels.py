"""An emulated panel: a model of its chips, and LEDs that are wired its own way."""

import threading
from dataclasses import asdict, replace
from functools import lru_cache
from random import Random

from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator import color_chips
from hanoi_pi.emulator.models.max7219 import Max7219Chain
from hanoi_pi.hardware.mapping import gatherer, wire_order
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.scenes.ink import Color
from hanoi_pi.scenes.view import RED_LED, View, view_of_inks

STRIPS = {
    "apa102": color_chips.Apa102Strip,
    "unicornhathd": color_chips.UnicornHatHdBoard,
    "ws2812": color_chips.Strip,
    "ws2812-spi": color_chips.Ws2812Waveform,
    "adalight": color_chips.AdalightController,
}
SCREEN_GAMMA = 2.2
# An LED is far brighter than a screen, and the eye adapts: a tenth of the light looks nearly full.
ADAPTATION = 0.08


def true_wiring(settings: Settings) -> DisplaySettings:
    differences = {
        key: value for key, value in asdict(settings.emulator).items() if value is not None
    }
    return replace(settings.display, **differences)


class Panel:
    def __init__(self, wiring: DisplaySettings) -> None:
        self.wiring = wiring
        self.chips = _fresh_chips(wiring)
        self._lock = threading.Lock()
        self._peak = 1
        order = wire_order(wiring)
        self._as_seen = gatherer(sorted(range(len(order)), key=order.__getitem__))

    def receive(self, transfer: bytes) -> None:
        with self._lock:
            self.chips.receive(transfer)

    def lose_power(self) -> None:
        self.chips = _fresh_chips(self.wiring)

    def scramble(self, random: Random) -> None:
        if isinstance(self.chips, Max7219Chain):
            with self._lock:
                self.chips.scramble(random)

    def view(self) -> View:
        with self._lock:
            levels = self.chips.levels()
        if not self.wiring.has_color:
            return view_of_inks(self.wiring.size, self._as_seen(levels), _reds())
        rgb = bytearray(len(levels))
        for place, letter in enumerate(self.wiring.wire_order):
            rgb["RGB".index(letter) :: 3] = self._as_seen(levels[place::3])
        # The eye is set by the brightest light yet; following each frame would add flicker.
        self._peak = max(self._peak, *set(levels))
        return View(*self.wiring.size, bytes(rgb.translate(_exposure(self._peak))))


def _fresh_chips(wiring: DisplaySettings) -> Max7219Chain | color_chips.Strip:
    if wiring.has_color:
        return STRIPS[wiring.driver](wiring.leds)
    return Max7219Chain(wiring.leds // 64)


@lru_cache(maxsize=1)
def _reds() -> list[Color]:
    red, green, blue = RED_LED
    shares = [(level / 255) ** ADAPTATION for level in range(256)]
    return [(round(red * share), round(green * share), round(blue * share)) for share in shares]


@lru_cache(maxsize=256)
def _exposure(peak: int) -> bytes:
    white = 255 * (peak / 255) ** ADAPTATION
    shares = (min(1.0, level / peak) for level in range(256))
    return bytes(round(white * share ** (1 / SCREEN_GAMMA)) for share in shares)
