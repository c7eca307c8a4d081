"""Limits on connections, which aiohttp does not set.

A connection carries one request and has a few seconds for it. Only a live page may stay.
"""

import asyncio
import socket
from typing import cast

from aiohttp import web

MAX_REQUESTS = 300
MAX_HEAD_BYTES = 16_384
REQUEST_SECONDS = 15.0
LIVE_BUFFER_BYTES = 32_768
HEAD_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\n\r\n"


class Connections:
    def __init__(self, runner: web.AppRunner) -> None:
        self._runner = runner
        self.all: set[Connection] = set()
        self.deadlines: dict[Connection, asyncio.TimerHandle] = {}
        """The connections that are not live pages, oldest first."""

    def accept(self) -> "Connection":
        return Connection(self, cast(web.Server, self._runner.server)())

    def drop_all(self) -> None:
        for connection in list(self.all):
            connection.drop()


class Connection(asyncio.Protocol):
    """Stands between the socket and aiohttp's protocol."""

    _transport: asyncio.Transport

    def __init__(self, others: Connections, http: asyncio.Protocol) -> None:
        self._others = others
        self._http = http
        self._head: bytes | None = b""

    def keep_live(self) -> None:
        """Lift the deadline, and keep the buffers small so that a slow page skips frames."""
        self._lift_deadline()
        self._transport.set_write_buffer_limits(high=0)
        wire = self._transport.get_extra_info("socket")
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, LIVE_BUFFER_BYTES)

    def drop(self) -> None:
        self._lift_deadline()
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        deadlines = self._others.deadlines
        if len(deadlines) >= MAX_REQUESTS:
            # The oldest gives way, so that idle connections cannot lock out a health check.
            next(iter(deadlines)).drop()
        deadlines[self] = asyncio.get_running_loop().call_later(REQUEST_SECONDS, self.drop)
        self._others.all.add(self)
        self._http.connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lift_deadline()
        self._others.all.discard(self)
        self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            self._head += data
            if b"\r\n\r\n" in self._head[:MAX_HEAD_BYTES]:
                self._head = None
            elif len(self._head) > MAX_HEAD_BYTES:
                self._transport.write(HEAD_TOO_LARGE)
                self._transport.close()
                return
        self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def _lift_deadline(self) -> None:
        if deadline := self._others.deadlines.pop(self, None):
            deadline.cancel()


def connection_of(request: web.Request) -> Connection:
    if request.transport is None or request.transport.is_closing():
        raise ConnectionResetError
    return cast(Connection, request.transport.get_protocol())
