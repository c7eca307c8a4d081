"""The page's WebSocket."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import WSMsgType, web

from hanoi_pi.web.connections import Connection, connection_of
from hanoi_pi.web.feed import Feed, Mailbox
from hanoi_pi.web.guard import Guard, answer
from hanoi_pi.web.hands import Hands

MAX_PAGES = 100
MAX_MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 200
PING_SECONDS = 20.0
STALL_SECONDS = 30.0


class Live:
    """Sends the feed. It takes messages only where there are `hands`, in the emulator."""

    def __init__(
        self, feed: Feed, setup: Mapping[str, object], guard: Guard, hands: Hands | None
    ) -> None:
        self._feed = feed
        self._setup = json.dumps({"type": "setup", **setup})
        self._guard = guard
        self._hands = hands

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
                if self._hands:
                    self._hands.let_go(page)
        return page

    async def _send(
        self, page: web.WebSocketResponse, mailbox: Mailbox, connection: Connection
    ) -> None:
        message: str | bytes = self._setup
        with suppress(ConnectionError, TimeoutError):
            while True:
                async with asyncio.timeout(STALL_SECONDS):
                    if isinstance(message, str):
                        await page.send_str(message)
                    else:
                        await page.send_bytes(message)
                message = await mailbox.take()
        connection.drop()

    async def _listen(self, page: web.WebSocketResponse, mailbox: Mailbox) -> None:
        async for message in page:
            if message.type is not WSMsgType.TEXT or not self._hands:
                return
            try:
                self._act(self._hands, page, message.data)
            except ValueError as error:
                mailbox.put("refusal", json.dumps({"type": "refusal", "cause": str(error)}))
            self._feed.changed()
            await asyncio.sleep(1 / MESSAGES_A_SECOND)

    def _act(self, hands: Hands, page: object, text: str) -> None:
        try:
            request = json.loads(text)
        except RecursionError:
            request = None
        if not isinstance(request, dict):
            raise ValueError("a message is a JSON object")
        if not self._guard.accepts(str(request.get("token", ""))):
            raise ValueError("wrong or missing token")
        hands.act(page, request)
