"""A panel behind WLED or an Adalight sketch, on a serial port."""

from hanoi_pi.hardware.interfaces import DeviceError, Display, Wires
from hanoi_pi.hardware.light import Light
from hanoi_pi.hardware.serial_link import wire_seconds
from hanoi_pi.hardware.settings import DisplaySettings

HEADER_BYTES = 6
# A WLED that wakes in mid-frame takes B0 to B7 as orders to change its baud rate.
HARMLESS = bytes(0xAF if 0xB0 <= level <= 0xB7 else level for level in range(256))


def frames_a_second(display: DisplaySettings) -> float:
    return 1 / wire_seconds(HEADER_BYTES + 3 * display.leds, display.baud)


class Adalight(Display):
    def __init__(self, display: DisplaySettings, palette: str, wires: Wires) -> None:
        high, low = (display.leds - 1).to_bytes(2)
        self._header = b"Ada" + bytes([high, low, high ^ low ^ 0x55])
        self._leds = display.leds
        self._light = Light(display, palette)
        self._link = wires.frame_link(display.serial_port or "", display.baud)

    @property
    def problem(self) -> DeviceError | None:
        return self._link.problem

    def upkeep(self) -> None:
        self._light.recover()

    def show(self, inks: bytes, brightness: int) -> None:
        levels = self._light.interleaved(inks, brightness)
        self._link.offer(self._header + levels.translate(HARMLESS))

    def close(self) -> None:
        self.show(bytes(self._leds), 0)
        self._link.close()
