"""The wires of a real Pi. Nothing here falls back to a mock."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from hanoi_pi.hardware.interfaces import DeviceError, FrameLink
from hanoi_pi.hardware.serial_link import FrameSender, open_port

SPIDEV_BUFFER = Path("/sys/module/spidev/parameters/bufsiz")
DEFAULT_SPIDEV_BUFFER_BYTES = 4096
BOARD_MODEL = Path("/proc/device-tree/model")
USE_SPI_INSTEAD = 'set display.driver = "ws2812-spi" and move the data wire to GPIO10'
ON_A_LAPTOP = "On a laptop, use `hanoi-pi emulate`."


class RealWires:
    def __init__(self) -> None:
        self._factory: Any = None

    def spi(self) -> Any:
        try:
            import spidev
        except ImportError:
            raise DeviceError(
                "The spidev module is missing, so the SPI panel cannot be reached.",
                f"Run `sudo apt install python3-spidev`, or the installer. {ON_A_LAPTOP}",
            ) from None
        return spidev.SpiDev()

    def spi_buffer_bytes(self) -> int:
        try:
            return int(SPIDEV_BUFFER.read_text())
        except (OSError, ValueError):
            return DEFAULT_SPIDEV_BUFFER_BYTES

    def ws281x(self) -> Any:
        model = BOARD_MODEL.read_text(errors="replace") if BOARD_MODEL.exists() else ""
        if any(name in model for name in ("Raspberry Pi 5", "Compute Module 5")):
            raise DeviceError(
                "The ws2812 driver cannot work on a Pi 5.", f"Do this: {USE_SPI_INSTEAD}."
            )
        if os.name == "posix" and os.geteuid() != 0:
            raise DeviceError(
                "The ws2812 driver needs root.", f"Run the installer again, or {USE_SPI_INSTEAD}."
            )
        try:
            import _rpi_ws281x
        except ImportError:
            raise DeviceError(
                "The ws2812 driver needs the rpi_ws281x package.",
                f"Run the installer again, or {USE_SPI_INSTEAD}.",
            ) from None
        return _rpi_ws281x

    def pin_factory(self) -> Any:
        if self._factory is None:
            try:
                self._factory = _pin_factory()
            except Exception as error:
                raise DeviceError(
                    f"The GPIO pins cannot be reached: {error}.",
                    "Run `sudo apt install python3-lgpio` and add the user to the gpio group, or "
                    f"run the installer. {ON_A_LAPTOP}",
                ) from error
        return self._factory

    def frame_link(self, url: str, baud: int) -> FrameLink:
        return FrameSender(partial(open_port, url, baud), url, baud)


def _pin_factory() -> Any:
    from gpiozero import Device

    if Device.pin_factory is None and not os.environ.get("GPIOZERO_PIN_FACTORY"):
        # gpiozero's own search would settle for good on a lesser library if lgpio's chip is late.
        from gpiozero.pins.lgpio import LGPIOFactory

        Device.pin_factory = LGPIOFactory()
    Device.ensure_pin_factory()
    return Device.pin_factory
