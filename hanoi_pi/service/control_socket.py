"""Control commands on a local socket that only the service's user and group may open."""

import errno
import socket
import threading
from contextlib import suppress
from pathlib import Path

from hanoi_pi.hardware.interfaces import Device, DeviceError
from hanoi_pi.service.lines import LineSplitter, ask
from hanoi_pi.service.remote import Remote

MOST_CONNECTIONS = 32
MODE = 0o660


class ControlSocket(Device):
    def __init__(self, path: Path, remote: Remote) -> None:
        self._path, self._remote = path, remote
        self._connections: set[socket.socket] = set()
        self._closing = threading.Event()
        self._listener = socket.socket(socket.AF_UNIX)
        try:
            self._listen()
        except OSError as error:
            self._listener.close()
            raise DeviceError(
                f"The control socket {path} cannot be opened: {error.strerror or error}.",
                "Stop any other hanoi-pi that is running, or set control.socket to another path.",
            ) from error
        threading.Thread(target=self._accept, name="control socket", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._path.unlink(missing_ok=True)
        for each in (self._listener, *self._connections.copy()):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _listen(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._path.is_socket():
            with socket.socket(socket.AF_UNIX) as probe:
                probe.setblocking(False)
                if probe.connect_ex(str(self._path)) == errno.ECONNREFUSED:
                    self._path.unlink()  # left by a process that was killed
        self._listener.bind(str(self._path))
        # Nobody can connect before `listen`, so the mode is right from the first.
        self._path.chmod(MODE)
        self._listener.listen(MOST_CONNECTIONS)

    def _accept(self) -> None:
        while not self._closing.is_set():
            try:
                connection, _ = self._listener.accept()
            except OSError:
                self._closing.wait(0.1)  # out of descriptors, or closing
                continue
            if len(self._connections) < MOST_CONNECTIONS:
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            else:
                with connection, suppress(OSError):
                    connection.sendall(b"ERR too many connections\n")

    def _serve(self, connection: socket.socket) -> None:
        splitter = LineSplitter()
        with connection, suppress(OSError):
            data = b" "
            while data:
                data = connection.recv(4096)
                # The end of the stream ends its last line too.
                for line in splitter.feed(data or b"\n"):
                    connection.sendall(ask(self._remote, line).encode() + b"\n")
        self._connections.discard(connection)
