"""Show control on a serial line: commands in, replies and EVENT lines out."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hanoi_pi.control.lines import LineSplitter, reply_to
from hanoi_pi.control.remote import Remote
from hanoi_pi.hardware.interfaces import Device
from hanoi_pi.hardware.serial_link import explain, interrupt, release

MOST_WAITING_LINES = 256
RETRY_SECONDS = 1.0
CANCEL_SECONDS = 0.1
# Answering these would make a line that echoes talk to itself for ever.
OUR_OWN_LINES = ("OK ", "ERR ", "EVENT ")


class Outbox:
    """Lines for one connection. When the peer falls behind, the oldest are dropped."""

    def __init__(self, port: Any) -> None:
        self._port = port
        self._lines: deque[str] = deque(maxlen=MOST_WAITING_LINES)
        self._news = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._write, name="control writer", daemon=True)
        self._thread.start()

    def put(self, line: str) -> None:
        with self._news:
            self._lines.append(line)
            self._news.notify()

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify()
        interrupt(self._port)
        self._thread.join(CANCEL_SECONDS)

    def _write(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._lines or self._closed)
                if self._closed:
                    return
                line = self._lines.popleft()
            with suppress(Exception):  # the reader meets the same failure, and reconnects
                self._port.write(line.encode() + b"\r\n")


class ControlSerial(Device):
    """Opens its port again whenever that fails, on a thread of its own."""

    def __init__(self, connect: Callable[[], Any], name: str, remote: Remote) -> None:
        self._connect, self._name, self._remote = connect, name, remote
        self._outbox: Outbox | None = None
        self._port: Any = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"serial {name}", daemon=True)
        self._thread.start()

    def announce(self, line: str) -> None:
        """Never blocks. With the port unplugged the line is dropped: a late cue is a wrong one."""
        if outbox := self._outbox:
            outbox.put(line)

    def close(self) -> None:
        self._closing.set()
        interrupt(self._port)
        self._thread.join(CANCEL_SECONDS)

    def _run(self) -> None:
        while True:
            try:
                self._port, self.problem = self._connect(), None
                self._converse(self._port)
            except Exception as error:  # an unplug raises termios.error too, which is no OSError
                self.problem = explain(self._name, error)
            finally:
                port, self._port = self._port, None
                release(port)
            if self._closing.wait(RETRY_SECONDS):
                return

    def _converse(self, port: Any) -> None:
        splitter, outbox = LineSplitter(), Outbox(port)
        self._outbox = outbox
        try:
            while not self._closing.is_set():
                if not (data := port.read(port.in_waiting or 1)):
                    splitter.pause()
                for line in splitter.feed(data):
                    if not line.startswith(OUR_OWN_LINES):
                        outbox.put(reply_to(self._remote, line, "serial"))
        finally:
            self._outbox = None
            outbox.close()
