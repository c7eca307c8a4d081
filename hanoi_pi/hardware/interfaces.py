"""One small interface for each thing that the exhibit needs of the world."""

import os
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hanoi_pi.hardware.pinout import board_model

if TYPE_CHECKING:
    from hanoi_pi.hardware.driver import Driver

SPIDEV_BUFFER = Path("/sys/module/spidev/parameters/bufsiz")
DEFAULT_SPIDEV_BUFFER_BYTES = 4096
ON_A_LAPTOP = "On a laptop, use `hanoi-pi emulate`."
INSTALL = "Run `sudo hanoi-pi install`."


class DeviceError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy


class Device:
    """Opened by its constructor. Any method may raise; the device is then closed and made anew."""

    problem: DeviceError | None = None
    """Trouble that the device is getting over by itself."""

    def close(self) -> None:
        """Leaves the device dark, silent and free for others."""
        raise NotImplementedError


class ButtonSet(Device):
    levels_at_opening: dict[str, bool]

    def levels(self) -> dict[str, bool]:
        """Which buttons are down at this moment."""
        raise NotImplementedError


EdgeListener = Callable[[str, bool, float], None]
"""Told a button's name, whether it is now closed, and how many seconds ago that happened."""


class Buses:
    """All that a driver touches. This is the real thing; the emulator overrides it."""

    real_time = True

    def admit(self, driver: "Driver") -> "Driver":
        """The driver to open, once it is known that it can work here."""
        name, needs = driver.display.driver, driver.needs
        if refusal := driver.unfit(board_model()):
            raise refusal
        if needs.root and os.name == "posix" and os.geteuid() != 0:
            raise DeviceError(f"The {name} driver needs root.", f"{INSTALL} {needs.note}".strip())
        for node, (group, remedy) in needs.devices.items():
            if not Path(node).exists():
                raise DeviceError(f"There is no {node}, which the {name} driver needs.", remedy)
            if not os.access(node, os.R_OK | os.W_OK):
                remedy = f"{INSTALL} It gives {node} to the group {group}."
                raise DeviceError(f"This user may not open {node}.", remedy)
        return driver

    def library(self, name: str) -> Any:
        return import_module(name)

    def spi_buffer_bytes(self) -> int:
        try:
            return int(SPIDEV_BUFFER.read_text())
        except (OSError, ValueError):
            return DEFAULT_SPIDEV_BUFFER_BYTES

    def pause(self, seconds: float) -> None:
        if self.real_time and seconds > 0:
            time.sleep(seconds)


class Wires(Buses):
    """All that differs between a Pi and the emulator. The drivers above it are the same."""

    def pin_factory(self) -> Any:
        """A gpiozero pin factory."""
        raise NotImplementedError

    def keyboard(self, device: str, keys: Mapping[str, str], listener: EdgeListener) -> ButtonSet:
        """The buttons that are keys of a USB device."""
        raise NotImplementedError
