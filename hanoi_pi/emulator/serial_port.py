"""A pyserial port whose far end is a modelled device."""

import errno
from typing import Any

from serial import SerialBase

from hanoi_pi.emulator.buses import Cable
from hanoi_pi.hardware.interfaces import DeviceError


class CablePort(SerialBase):
    in_waiting = 0

    def __init__(self, cable: Cable, baud: int) -> None:
        self._cable = cable
        super().__init__("emulated", baud)

    def open(self) -> None:
        self._cable.check(errno.ENOENT)
        self.is_open = True

    def close(self) -> None:
        self.is_open = False

    def write(self, data: Any) -> int:
        self._cable.carry(bytes(data))
        return len(data)

    def read(self, size: int = 1) -> bytes:
        return b""


class InstantLink:
    """A frame link with no thread, for virtual time."""

    def __init__(self, cable: Cable, baud: int) -> None:
        self.problem: DeviceError | None = None
        self._port = CablePort(cable, baud)

    def offer(self, frame: bytes) -> None:
        self._port.write(frame)

    def close(self) -> None:
        self._port.close()
