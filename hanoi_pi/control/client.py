"""Sends one command to a running exhibit."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

ANSWER_SECONDS = 8.0
TOO_MANY = "ERR too many connections"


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
