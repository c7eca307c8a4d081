"""WS2812s behind rpi_ws281x."""

from collections.abc import Callable
from typing import Any

from hanoi_pi.emulator.models import Cable, Chips

Channel = dict[str | int, int]
"""Its settings by name, and its LEDs' colours by number."""


class FakeWs281x:
    """The calls that luma makes to `_rpi_ws281x`."""

    WS2811_STRIP_GRB = 0x00081000  # the shifts of the first, second and third byte sent

    def __init__(self, cable: Cable) -> None:
        self._cable = cable

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("ws2811_channel_t_"):
            key = name.removeprefix("ws2811_channel_t_").removesuffix("_set")
            return lambda channel, value: channel.update({key: value})
        if name in ("ws2811_t_freq_set", "ws2811_t_dmanum_set", "ws2811_fini", "delete_ws2811_t"):
            return lambda *arguments: None
        raise AttributeError(name)

    def new_ws2811_t(self) -> list[Channel]:
        return [{}, {}]

    def ws2811_channel_get(self, channels: list[Channel], number: int) -> Channel:
        return channels[number]

    def ws2811_init(self, channels: list[Channel]) -> int:
        return -1 if self._cable.unplugged else 0

    def ws2811_led_set(self, channel: Channel, led: int, color: int) -> None:
        channel[led] = color

    def ws2811_render(self, channels: list[Channel]) -> int:
        if self._cable.unplugged:
            return -1
        channel = channels[0]
        shifts, scale = channel["strip_type"].to_bytes(3), channel["brightness"] + 1
        words = (channel.get(led, 0) for led in range(channel["count"]))
        self._cable.carry(bytes((w >> shift & 255) * scale >> 8 for w in words for shift in shifts))
        return 0


class Ws2812Strip(Chips):
    order = "GRB"

    @staticmethod
    def library(cable: Cable) -> Any:
        return FakeWs281x(cable)


MODEL = Ws2812Strip
