"""Both ends of the control socket, which only the service's user and group may open."""

import errno
import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hanoi_pi.control.lines import LineSplitter, reply_to
from hanoi_pi.control.remote import Remote
from hanoi_pi.hardware.interfaces import Device, DeviceError

MOST_CONNECTIONS = 32
MODE = 0o660
CHECK_SECONDS = 1.0

ANSWER_SECONDS = 8.0
TOO_MANY = "ERR too many connections"


def _listen(path: Path) -> tuple[socket.socket, os.stat_result]:
    listener = socket.socket(socket.AF_UNIX)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_socket():
            with socket.socket(socket.AF_UNIX) as probe:
                probe.setblocking(False)
                if probe.connect_ex(str(path)) == errno.ECONNREFUSED:
                    path.unlink()  # left by a process that was killed
        listener.bind(str(path))
        # Nobody can connect before `listen`, so the mode is right from the first.
        path.chmod(MODE)
        listener.listen(MOST_CONNECTIONS)
        listener.settimeout(CHECK_SECONDS)
        return listener, path.stat()
    except OSError as error:
        listener.close()
        raise DeviceError(
            f"The control socket {path} cannot be opened: {error.strerror or error}.",
            "Stop any other hanoi-pi that is running, or set control.socket to another path.",
        ) from error


class ControlSocket(Device):
    """Makes its socket again if that is deleted, as a cleaner of temporary files may do."""

    def __init__(self, path: Path, remote: Remote) -> None:
        self.path, self._remote = path, remote
        self._connections: set[socket.socket] = set()
        self._closing = threading.Event()
        self._binding = threading.Lock()
        self._listener, self._file = _listen(path)
        threading.Thread(target=self._accept, name="control socket", daemon=True).start()

    def close(self) -> None:
        with self._binding:
            self._closing.set()
            if self._is_ours():
                self.path.unlink(missing_ok=True)
        for each in (self._listener, *self._connections.copy()):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _is_ours(self) -> bool:
        try:
            return os.path.samestat(self.path.stat(), self._file)
        except OSError:
            return False

    def _keep_listening(self) -> None:
        with self._binding:
            if self._closing.is_set() or self._is_ours():
                return
            try:
                lost, (self._listener, self._file) = self._listener, _listen(self.path)
                self.problem = None
                lost.close()
            except DeviceError as error:
                self.problem = error

    def _accept(self) -> None:
        while not self._closing.is_set():
            try:
                connection, _ = self._listener.accept()
            except OSError as error:
                self._keep_listening()
                if not isinstance(error, TimeoutError):
                    self._closing.wait(0.1)  # out of descriptors, or closing
                continue
            if len(self._connections) < MOST_CONNECTIONS:
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            else:
                with connection, suppress(OSError):
                    connection.sendall(f"{TOO_MANY}\n".encode())

    def _serve(self, connection: socket.socket) -> None:
        splitter = LineSplitter()
        with connection, suppress(OSError):
            data = b" "
            while data:
                data = connection.recv(4096)
                # The end of the stream ends its last line too.
                for line in splitter.feed(data or b"\n"):
                    connection.sendall(reply_to(self._remote, line, "socket").encode() + b"\n")
        self._connections.discard(connection)


class NotRunning(Exception):
    pass


def ask(candidates: Sequence[Path], line: str) -> str:
    """Tries each socket in turn. Raises PermissionError if the only one alive is forbidden."""
    refusal: Exception = NotRunning(f"no exhibit listens at {' or '.join(map(str, candidates))}")
    for path in candidates:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(ANSWER_SECONDS)
            try:
                connection.connect(str(path))
            except PermissionError as error:
                refusal = PermissionError(error.errno, error.strerror, str(path))
            except BlockingIOError:
                return TOO_MANY
            except OSError:
                continue
            else:
                return _exchange(connection, line)
    raise refusal


def _exchange(connection: socket.socket, line: str) -> str:
    # An exhibit that turns us away has left its reason to be read.
    with suppress(ConnectionError):
        connection.sendall(line.encode(errors="replace") + b"\n")
    try:
        with connection.makefile("rb") as replies:
            reply = replies.readline()
    except ConnectionError:
        reply = b""
    if not reply:
        raise NotRunning("the exhibit closed the connection without an answer")
    return reply.decode(errors="replace").rstrip("\r\n")
