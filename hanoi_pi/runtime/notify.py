"""systemd's notification protocol: a datagram to $NOTIFY_SOCKET. See sd_notify(3)."""

import os
import socket
from contextlib import suppress
from math import inf


class Notifier:
    def __init__(self) -> None:
        self._is_ready = False
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._socket: socket.socket | None = None
        if address:
            self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            self._socket.setblocking(False)  # a busy systemd must not stall the show
        self.ping_seconds = _ping_seconds()

    def ready(self) -> None:
        self._is_ready = True
        self.send("READY=1")

    def ping(self) -> None:
        """An early ping would start the watchdog, and a slow start would be killed as a hang."""
        if self._is_ready:
            self.send("WATCHDOG=1")

    def send(self, message: str) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.sendto(message.encode(errors="replace"), self._address)

    def close(self) -> None:
        if self._socket:
            self._socket.close()


def _ping_seconds() -> float:
    """A little under half of the watchdog's time-out."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    if ours and microseconds.isdecimal() and int(microseconds):
        return int(microseconds) / 1e6 * 0.4
    return inf
