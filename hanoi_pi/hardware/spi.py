"""luma's devices on a bus of our choosing."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

from hanoi_pi.hardware.interfaces import DeviceError, Display, Wires
from hanoi_pi.hardware.settings import DisplaySettings


@contextmanager
def no_exit_hook() -> Iterator[None]:
    """luma's atexit hook keeps a device alive for ever, so every reconnection would leak one."""
    import luma.core.device

    real = luma.core.device.atexit
    luma.core.device.atexit = SimpleNamespace(register=lambda hook: hook)
    try:
        yield
    finally:
        luma.core.device.atexit = real


def spi_error(display: DisplaySettings, error: Exception) -> DeviceError:
    path, code = display.spi_path, getattr(error, "errno", errno.ENOENT)
    if code == errno.ENOENT:
        by_hand = " or `sudo raspi-config`" * (display.spi_bus == 0)
        return DeviceError(
            f"The SPI device {path} does not exist.",
            f"Switch SPI on with `sudo hanoi-pi install`{by_hand}, then restart the Pi.",
        )
    if code in (errno.EACCES, errno.EPERM):
        return DeviceError(
            f"This user may not open the SPI device {path}.",
            "Add the user to the spi group, or run the installer again.",
        )
    return DeviceError(
        f"The SPI device {path} failed: {error}.", "Run `hanoi-pi doctor`, or restart the Pi."
    )


class LumaSpiDisplay(Display):
    """luma opens the bus and sets the chips up; frames are packed here and sent by its `data`."""

    def __init__(self, display: DisplaySettings, wires: Wires, kind: str, **options: Any) -> None:
        from luma.core.error import DeviceNotFoundError
        from luma.core.interface.serial import noop, spi
        from luma.led_matrix import device

        self._display = display
        self._bus = wires.spi()
        try:
            # Without noop(), luma would claim GPIO24 and 25 through RPi.GPIO.
            serial = spi(
                spi=self._bus,
                gpio=noop(),
                port=display.spi_bus,
                device=display.spi_device,
                bus_speed_hz=display.spi_hz,
                gpio_DC=None,
                gpio_RST=None,
            )
            with no_exit_hook():
                self._device = getattr(device, kind)(serial, **options)
        except (OSError, DeviceNotFoundError) as error:
            with suppress(OSError):
                self._bus.close()
            raise spi_error(display, error) from error

    def send(self, *writes: list[int]) -> None:
        try:
            for write in writes:
                self._device.data(write)
        except OSError as error:
            raise spi_error(self._display, error) from error

    def darken(self) -> None:
        self.show(bytes(self._display.leds), 0)

    def close(self) -> None:
        try:
            self.darken()
        finally:
            self._bus.close()
