"""One small interface for each thing that the exhibit needs of the world."""

from collections.abc import Callable
from typing import Any, Protocol


class DeviceError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy


class Device:
    """Opened by its constructor. Any method may raise; the device is then closed and made anew."""

    @property
    def problem(self) -> DeviceError | None:
        """Trouble that the device is getting over by itself, on a thread of its own."""
        return None

    def close(self) -> None:
        """Leaves the device dark, silent and free for others."""
        raise NotImplementedError


class Display(Device):
    def show(self, inks: bytes, brightness: int) -> None:
        """One ink for each pixel, in rows from the visitor's top left."""
        raise NotImplementedError

    def upkeep(self) -> None:
        """Called once a second, after `show`."""


class FrameLink(Protocol):
    """Carries whole frames to a serial port. Only the newest waiting frame is kept."""

    @property
    def problem(self) -> DeviceError | None: ...

    def offer(self, frame: bytes) -> None: ...

    def close(self) -> None: ...


EdgeListener = Callable[[str, bool, float], None]
"""Told a button's name, whether it is now closed, and how many seconds ago that happened."""


class Wires(Protocol):
    """All that differs between a Pi and the emulator. The drivers above it are the same."""

    def spi(self) -> Any:
        """An unopened `spidev.SpiDev`."""

    def spi_buffer_bytes(self) -> int: ...

    def ws281x(self) -> Any:
        """The `_rpi_ws281x` module."""

    def pin_factory(self) -> Any:
        """A gpiozero pin factory."""

    def frame_link(self, url: str, baud: int) -> FrameLink: ...
