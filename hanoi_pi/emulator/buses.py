"""Fake buses, which carry real drivers' bytes to a model."""

import errno
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

SPIDEV_WRITE_LIMIT = 4096


@dataclass
class Cable:
    receive: Callable[[bytes], None]
    unplugged: bool = False

    def check(self, code: int = errno.EIO) -> None:
        if self.unplugged:
            raise OSError(code, os.strerror(code))

    def carry(self, data: bytes) -> None:
        self.check()
        self.receive(data)


@dataclass
class FakeSpiDev:
    cable: Cable
    max_speed_hz: int = 0

    def open(self, bus: int, device: int) -> None:
        self.cable.check(errno.ENOENT)

    def writebytes(self, data: list[int]) -> None:
        if len(data) > SPIDEV_WRITE_LIMIT:
            raise OverflowError("Argument list size exceeds 4096 bytes.")
        self.cable.carry(bytes(data))

    def writebytes2(self, data: Iterable[int]) -> None:
        self.cable.carry(bytes(data))

    def close(self) -> None:
        """There is nothing to release."""


@dataclass
class Ws281xChannel:
    settings: dict[str, int] = field(default_factory=dict)
    colors: dict[int, int] = field(default_factory=dict)


class FakeWs281x:
    """The calls that luma makes to `_rpi_ws281x`."""

    WS2811_STRIP_GRB = 0x00081000  # the shifts of the first, second and third byte sent

    def __init__(self, cable: Cable) -> None:
        self._cable = cable

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("ws2811_channel_t_"):
            key = name.removeprefix("ws2811_channel_t_").removesuffix("_set")
            return lambda channel, value: channel.settings.update({key: value})
        if name in ("ws2811_t_freq_set", "ws2811_t_dmanum_set", "ws2811_fini", "delete_ws2811_t"):
            return lambda *arguments: None
        raise AttributeError(name)

    def new_ws2811_t(self) -> list[Ws281xChannel]:
        return [Ws281xChannel(), Ws281xChannel()]

    def ws2811_channel_get(self, channels: list[Ws281xChannel], number: int) -> Ws281xChannel:
        return channels[number]

    def ws2811_init(self, channels: list[Ws281xChannel]) -> int:
        return -1 if self._cable.unplugged else 0

    def ws2811_led_set(self, channel: Ws281xChannel, led: int, color: int) -> None:
        channel.colors[led] = color

    def ws2811_render(self, channels: list[Ws281xChannel]) -> int:
        if self._cable.unplugged:
            return -1
        settings, colors = channels[0].settings, channels[0].colors
        shifts, scale = settings["strip_type"].to_bytes(3), settings["brightness"] + 1
        words = (colors.get(led, 0) for led in range(settings["count"]))
        self._cable.carry(bytes((w >> shift & 255) * scale >> 8 for w in words for shift in shifts))
        return 0
