"""An Adalight controller hunts for a header, then takes that many LEDs, with no time-out."""

import errno
import re
from types import SimpleNamespace
from typing import Any

from hanoi_pi.emulator.models import Cable, Chips


class AdalightController(Chips):
    @staticmethod
    def library(cable: Cable) -> Any:
        def serial_for_url(url: str, **options: Any) -> Any:
            cable.check(errno.ENOENT)
            return SimpleNamespace(write=cable.carry, read=bytes, in_waiting=0, close=lambda: None)

        return SimpleNamespace(serial_for_url=serial_for_url)

    def receive(self, transfer: bytes) -> None:
        self._pending += transfer
        while header := re.search(rb"Ada(...)", self._pending, re.DOTALL):
            high, low, checksum = header[1]
            if checksum != high ^ low ^ 0x55:
                self._pending = self._pending[header.start() + 1 :]
                continue
            end = header.end() + 3 * (256 * high + low + 1)
            if len(self._pending) < end:
                return
            super().receive(self._pending[header.end() : end])
            self._pending = self._pending[end:]
        self._pending = self._pending[-5:]


MODEL = AdalightController
