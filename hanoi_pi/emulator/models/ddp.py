"""A DDP controller collects packets, and shows them at a push. The network is not touched."""

import errno
from socket import AF_INET
from types import SimpleNamespace
from typing import Any

from hanoi_pi.emulator.models import Cable, Chips


class DdpController(Chips):
    @staticmethod
    def library(cable: Cable) -> Any:
        def sendto(packet: bytes, address: object) -> None:
            cable.check(errno.ENETUNREACH)
            cable.carry(packet)

        udp = SimpleNamespace(sendto=sendto, settimeout=lambda seconds: None, close=lambda: None)
        return SimpleNamespace(
            getaddrinfo=lambda host, port, *kind: [(AF_INET, 0, 0, "", (host, port))],
            socket=lambda *kind: udp,
        )

    def receive(self, transfer: bytes) -> None:
        flags, _, _, destination = transfer[:4]
        offset, length = int.from_bytes(transfer[4:8]), int.from_bytes(transfer[8:10])
        if flags >> 6 != 1 or destination != 1 or not len(transfer) - 10 == length <= 1440:
            return
        self._pending = self._pending[:offset].ljust(offset, b"\0") + transfer[10:]
        if flags & 1:
            super().receive(self._pending)


MODEL = DdpController
