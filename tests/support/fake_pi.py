"""Runs `hanoi-pi` with a fake `spidev` module and gpiozero's mock pins.

SPI transfers are appended to the file $SPI_LOG, and fail while the file $SPI_ABSENT exists.
A line `PIN LEVEL` on standard input drives a pin.
"""

import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace


class SpiDev:
    max_speed_hz = 0

    def open(self, bus, device):
        self._check()

    def writebytes(self, data):
        self._check()
        with Path(os.environ["SPI_LOG"]).open("a") as log:
            log.write(f"{self.max_speed_hz} {bytes(data).hex()}\n")

    writebytes2 = writebytes

    def close(self):
        pass

    def _check(self):
        if Path(os.environ["SPI_ABSENT"]).exists():
            raise FileNotFoundError(2, "No such file or directory")


def drive_pins():
    # Unbuffered, since a daemon thread must not hold a lock of sys.stdin at exit.
    for line in os.fdopen(0, "rb", buffering=0):
        from gpiozero import Device

        number, level = map(int, line.split())
        pin = Device.pin_factory.pin(number)
        pin.drive_high() if level else pin.drive_low()


if __name__ == "__main__":
    from hanoi_pi.cli import main

    sys.modules["spidev"] = SimpleNamespace(SpiDev=SpiDev)
    os.environ.update(GPIOZERO_PIN_FACTORY="mock", GPIOZERO_MOCK_PIN_CLASS="mockpwmpin")
    threading.Thread(target=drive_pins, daemon=True).start()
    main()
