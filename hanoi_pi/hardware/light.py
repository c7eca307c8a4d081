"""Inks to LED levels on a colour panel: gamma, brightness and the power limit, each once."""

from hanoi_pi.hardware.mapping import gatherer, wire_order
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.scenes import ink

# WLED budgets 55 mA for a white LED; the data sheets' 3 x 20 is the safer figure.
CHANNEL_MA = 20
DIMMING_STEP = 0.93
DIMMING_STEPS = 90
MAY_VANISH = (ink.DARK, ink.FAINT, ink.POLE)


class Levels:
    """Every ink's three levels at one strength."""

    def __init__(self, light: list[list[float]], strength: float) -> None:
        levels = [_rounded(each, strength, n not in MAY_VANISH) for n, each in enumerate(light)]
        self.totals = [sum(each) for each in levels]
        self.tables = [bytes(channel).ljust(256, b"\0") for channel in zip(*levels, strict=True)]


class Light:
    def __init__(self, display: DisplaySettings, palette: str, duty: float = 1.0) -> None:
        """`duty` is the share of the time for which the driver lights an LED at all."""
        channels = ["RGB".index(letter) for letter in display.wire_order]
        self._light = [
            [(color[channel] / 255) ** display.gamma for channel in channels]
            for color in ink.colors(palette)
        ]
        spare_ma = display.current_limit_ma - display.dark_current_ma
        self._budget = spare_ma * 255 / (CHANNEL_MA * duty)
        self._gather = gatherer(wire_order(display))
        self._brightness = 0
        self._steps: dict[int, Levels] = {}
        self._step = 0
        self._has_headroom = False
        """Whether every frame since the last `recover` could have been a step brighter."""

    def channels(self, inks: bytes, brightness: int) -> list[bytes]:
        """The first, second and third level of every LED, in the wire's order."""
        leds = self._gather(inks)
        return [leds.translate(table) for table in self._affordable(leds, brightness).tables]

    def interleaved(self, inks: bytes, brightness: int) -> bytearray:
        levels = bytearray(3 * len(inks))
        levels[0::3], levels[1::3], levels[2::3] = self.channels(inks, brightness)
        return levels

    def recover(self) -> None:
        """Called once a second. Brightening any faster would make the limiter itself flicker."""
        if self._has_headroom:
            self._step -= 1
        self._has_headroom = self._step > 0

    def _affordable(self, leds: bytes, brightness: int) -> Levels:
        """Dims at once, as far as this frame needs."""
        if brightness != self._brightness:
            self._brightness, self._steps, self._step = brightness, {}, 0
            self._has_headroom = False
        lit = leds.translate(None, b"\0")
        counts = [(each, lit.count(each)) for each in set(lit)]

        def within_limit(step: int) -> bool:
            totals = self._levels(step).totals
            return sum(totals[each] * count for each, count in counts) <= self._budget

        while not within_limit(self._step):
            self._step += 1
        self._has_headroom = self._has_headroom and within_limit(self._step - 1)
        return self._levels(self._step)

    def _levels(self, step: int) -> Levels:
        if step not in self._steps:
            strength = self._brightness / 100 * DIMMING_STEP**step if step < DIMMING_STEPS else 0
            self._steps[step] = Levels(self._light, strength)
        return self._steps[step]


def _rounded(light: list[float], strength: float, must_show: bool) -> list[int]:
    peak = 255 * strength
    if must_show and strength:
        peak = max(peak, 1 / max(light))
    return [round(share * peak) for share in light]
