"""Serial ports that survive stalls and unplugging, each on a thread of its own."""

import errno
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hanoi_pi.hardware.interfaces import DeviceError

BITS_A_BYTE = 10  # with its start and stop bits
RETRY_SECONDS = 1.0
READ_SECONDS = 1.0
STALL_SECONDS = 3.0
# What the exit can spare for the frame under way and the dark one after it.
LAST_FRAME_SECONDS = 1.2
CANCEL_SECONDS = 0.1


def wire_seconds(count: int, baud: int) -> float:
    return count * BITS_A_BYTE / baud


def open_port(url: str, baud: int) -> Any:
    import serial

    # No write time-out: one would cut a frame short without saying where.
    return serial.serial_for_url(url, baudrate=baud, timeout=READ_SECONDS, exclusive=True)


def interrupt(port: Any) -> None:
    """Frees any thread that is blocked on the port, where its kind allows that."""
    for method in ("cancel_read", "cancel_write"):
        with suppress(Exception):
            getattr(port, method)()


class SerialLink:
    """Holds a conversation with a port, and opens the port again whenever that fails."""

    def __init__(
        self, connect: Callable[[], Any], name: str, converse: Callable[[Any], None]
    ) -> None:
        self.problem: DeviceError | None = None
        self.closing = threading.Event()
        self._connect, self._name, self._converse = connect, name, converse
        self._port: Any = None
        self._thread = threading.Thread(target=self._run, name=f"serial {name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self, grace: float = 0.0) -> None:
        self.closing.set()
        self._thread.join(grace)
        if self._thread.is_alive() and (port := self._port) is not None:
            interrupt(port)
            self._thread.join(CANCEL_SECONDS)

    def _run(self) -> None:
        while True:
            try:
                self._port = self._connect()
                self.problem = None
                self._converse(self._port)
            except Exception as error:  # an unplug raises termios.error too, which is no OSError
                self.problem = self._explain(error)
            finally:
                self._release()
            if self.closing.wait(RETRY_SECONDS):
                return

    def _release(self) -> None:
        """While the old handle is held, the adapter would come back under a new name."""
        port, self._port = self._port, None
        if port is not None:
            with suppress(Exception):
                if port.out_waiting:
                    port.reset_output_buffer()  # or the kernel waits 30 s for a stalled peer
            with suppress(Exception):
                port.close()

    def _explain(self, error: Exception) -> DeviceError:
        code = getattr(error, "errno", None)
        if code in (errno.EACCES, errno.EPERM):
            cause, remedy = "is forbidden to this user", "Add the user to the dialout group."
        elif code in (errno.EBUSY, errno.EAGAIN):
            cause, remedy = "is busy", "Close the other program that has it open."
        elif isinstance(error, ValueError):
            cause, remedy = f"cannot be set up ({error})", "Correct serial_port or baud."
        else:
            # One wording for a lost port and a missing one, so that an unplug is one fault.
            cause = "is unplugged or cannot be reached"
            remedy = "Check its cable, and its name against `ls /dev/serial/by-id`."
        return DeviceError(f"The serial port {self._name} {cause}.", remedy)


class FrameSender:
    """Sends the newest frame, whole, and no faster than the wire carries it."""

    def __init__(self, connect: Callable[[], Any], name: str, baud: int) -> None:
        self._name, self._baud = name, baud
        self._news = threading.Condition()
        self._newest: bytes | None = None
        self._waiting = False
        self._stalled_after = float("inf")
        self._link = SerialLink(connect, name, self._send_frames)
        self._link.start()

    @property
    def problem(self) -> DeviceError | None:
        if time.monotonic() > self._stalled_after:
            return DeviceError(
                f"The panel on the serial port {self._name} has stopped reading.",
                "Switch its controller off and on, or unplug it and plug it in again.",
            )
        return self._link.problem

    def offer(self, frame: bytes) -> None:
        with self._news:
            self._newest, self._waiting = frame, True
            self._news.notify()

    def close(self) -> None:
        with self._news:
            self._link.closing.set()
            self._news.notify()
        self._link.close(LAST_FRAME_SECONDS)

    def _send_frames(self, port: Any) -> None:
        with self._news:
            self._waiting = self._newest is not None
        while frame := self._next_frame():
            crossed = time.monotonic() + wire_seconds(len(frame), self._baud)
            self._stalled_after = crossed + STALL_SECONDS
            try:
                if port.write(frame) != len(frame):
                    return  # cancelled by the exit
                # Frames left in the system's buffers could no longer be dropped when stale.
                time.sleep(max(0.0, crossed - time.monotonic()))
                port.read(port.in_waiting)
                while getattr(port, "out_waiting", 0) and not self._link.closing.is_set():
                    time.sleep(0.005)
            finally:
                self._stalled_after = float("inf")

    def _next_frame(self) -> bytes | None:
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._link.closing.is_set())
            waiting, self._waiting = self._waiting, False
            return self._newest if waiting else None
