"""The page's WebSocket."""

import asyncio
import json
from contextlib import suppress

from aiohttp import WSMsgType, web

from hanoi_pi.emulator.workbench import Workbench
from hanoi_pi.web.backend import Backend
from hanoi_pi.web.connections import Connection, connection_of
from hanoi_pi.web.feed import Feed, Mailbox
from hanoi_pi.web.guard import Guard, answer

MAX_PAGES = 100
MAX_MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 200
PING_SECONDS = 20.0
STALL_SECONDS = 30.0


class Live:
    """Sends the feed. It takes messages only in the emulator, which has a workbench."""

    def __init__(self, backend: Backend, feed: Feed, guard: Guard) -> None:
        self._backend, self._feed, self._guard = backend, feed, guard
        self._held: set[tuple[Mailbox, str]] = set()
        """Which page holds which button."""

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/ws", self._serve, allow_head=False)]

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        if self._feed.pages >= MAX_PAGES:
            return answer(f"ERR {MAX_PAGES} pages are open already; close one", 503)
        page = web.WebSocketResponse(
            compress=False,
            heartbeat=PING_SECONDS,
            max_msg_size=MAX_MESSAGE_BYTES,
            timeout=1,
            writer_limit=0,
        )
        if not page.can_prepare(request):
            return answer("ERR this is the page's WebSocket; programs read /api/status", 400)
        connection = connection_of(request)
        with self._feed.subscription() as mailbox:
            await page.prepare(request)
            connection.keep_live()
            sending = asyncio.create_task(self._send(page, mailbox, connection))
            try:
                await self._listen(page, mailbox)
            finally:
                sending.cancel()
                connection.drop()
                for button in [button for holder, button in self._held if holder is mailbox]:
                    self._hold(mailbox, button, False)
        return page

    async def _send(
        self, page: web.WebSocketResponse, mailbox: Mailbox, connection: Connection
    ) -> None:
        with suppress(ConnectionError, TimeoutError):
            while True:
                message = await mailbox.take()
                async with asyncio.timeout(STALL_SECONDS):
                    if isinstance(message, str):
                        await page.send_str(message)
                    else:
                        await page.send_bytes(message)
        connection.drop()

    async def _listen(self, page: web.WebSocketResponse, mailbox: Mailbox) -> None:
        async for message in page:
            if message.type is not WSMsgType.TEXT or not self._backend.workbench:
                return
            try:
                self._act(self._backend.workbench, mailbox, message.data)
            except ValueError as error:
                mailbox.put("refusal", json.dumps({"type": "refusal", "cause": str(error)}))
            self._feed.changed()
            await asyncio.sleep(1 / MESSAGES_A_SECOND)

    def _act(self, bench: Workbench, page: Mailbox, text: str) -> None:
        try:
            request = json.loads(text)
        except RecursionError:
            request = None
        if not isinstance(request, dict):
            raise ValueError("a message is a JSON object")
        if not self._guard.accepts(str(request.get("token", ""))):
            raise ValueError("wrong or missing token")
        match request:
            case {"do": "hold", "to": str(button), "on": bool(on)} if button in bench.buttons:
                self._hold(page, button, on)
            case {"do": "jam", "to": str(button), "on": bool(on)} if button in bench.buttons:
                bench.jam(button, on)
            case {"do": "bounce", "to": str(button)} if button in bench.buttons:
                bench.bounce(button)
            case {"do": "unplug", "to": str(device), "on": bool(on)} if device in bench.devices:
                bench.unplug(device, on)
            case {"do": "scramble"} if bench.can_scramble:
                bench.scramble()
            case _:
                raise ValueError("this exhibit has no such switch")

    def _hold(self, page: Mailbox, button: str, down: bool) -> None:
        """A button is down while any page holds it."""
        self._held = self._held | {(page, button)} if down else self._held - {(page, button)}
        if (bench := self._backend.workbench) and button in bench.buttons:
            bench.hold(button, any(held == button for _, held in self._held))
