"""Serial ports that survive stalls and unplugging, each on a thread of its own."""

import errno
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from hanoi_pi.hardware.interfaces import DeviceError

RETRY_SECONDS = 1.0
READ_SECONDS = 1.0
CANCEL_SECONDS = 0.1


def open_port(url: str, baud: int, library: Callable[[str], Any] = import_module) -> Any:
    serial = library("serial")
    # No write time-out: one would cut a frame short without saying where.
    return serial.serial_for_url(url, baudrate=baud, timeout=READ_SECONDS, exclusive=True)


def interrupt(port: Any) -> None:
    """Frees any thread that is blocked on the port, where its kind allows that."""
    for method in ("cancel_read", "cancel_write"):
        with suppress(Exception):
            getattr(port, method)()


def release(port: Any) -> None:
    """While the old handle is held, the adapter would come back under a new name."""
    with suppress(Exception):
        if port.out_waiting:
            port.reset_output_buffer()  # or the kernel waits 30 s for a stalled peer
    with suppress(Exception):
        port.close()


def explain(name: str, error: Exception) -> DeviceError:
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
    return DeviceError(f"The serial port {name} {cause}.", remedy)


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
                self.problem = explain(self._name, error)
            finally:
                port, self._port = self._port, None
                release(port)
            if self.closing.wait(RETRY_SECONDS):
                return
