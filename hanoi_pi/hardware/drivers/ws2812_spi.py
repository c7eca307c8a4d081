"""WS2812 (NeoPixel) LEDs on SPI's MOSI, which needs no root and works on a Pi 5."""

from contextlib import suppress

from hanoi_pi.hardware.interfaces import DeviceError, Display, Wires
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.spi import spi_error
from hanoi_pi.hardware.settings import DisplaySettings

# Three SPI bits make one of the LED's 800 kHz bits: 110 is a one, 100 a zero.
SPI_HZ = 2_400_000
BYTES_AN_LED = 9
LEAD_BYTES = 1  # MOSI may idle high
RESET_BYTES = 90  # 300 microseconds low, as the newer LEDs need


def _waveform(level: int) -> bytes:
    return int("".join(f"1{bit}0" for bit in f"{level:08b}"), 2).to_bytes(3)


WAVEFORM_TABLES = [bytes(part) for part in zip(*map(_waveform, range(256)), strict=True)]


def transfer_bytes(leds: int) -> int:
    return LEAD_BYTES + BYTES_AN_LED * leds + RESET_BYTES


def too_large(leds: int, buffer_bytes: int) -> DeviceError | None:
    """A gap between two transfers would latch half a frame, so a frame must go in one."""
    if (needed := transfer_bytes(leds)) <= buffer_bytes:
        return None
    return DeviceError(
        f"{leds} LEDs need an SPI transfer of {needed} bytes; the kernel allows {buffer_bytes}.",
        f"Run the installer again, or add spidev.bufsiz={needed} to cmdline.txt on the boot "
        "partition; then restart the Pi.",
    )


class Ws2812Spi(Display):
    def __init__(self, display: DisplaySettings, palette: str, wires: Wires) -> None:
        if refusal := too_large(display.leds, wires.spi_buffer_bytes()):
            raise refusal
        self._display = display
        self._light = Light(display, palette)
        # luma refuses this speed, so the bus is used directly.
        self._bus = wires.spi()
        try:
            self._bus.open(display.spi_bus, display.spi_device)
            self._bus.max_speed_hz = SPI_HZ
        except OSError as error:
            with suppress(OSError):
                self._bus.close()
            raise spi_error(display, error) from error

    def upkeep(self) -> None:
        self._light.recover()

    def show(self, inks: bytes, brightness: int) -> None:
        levels = self._light.interleaved(inks, brightness)
        frame = bytearray(transfer_bytes(len(inks)))
        for offset, table in enumerate(WAVEFORM_TABLES, LEAD_BYTES):
            frame[offset:-RESET_BYTES:3] = levels.translate(table)
        try:
            self._bus.writebytes2(frame)
        except OSError as error:
            raise spi_error(self._display, error) from error

    def close(self) -> None:
        try:
            self.show(bytes(self._display.leds), 0)
        finally:
            self._bus.close()
