"""The page's WebSocket."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import WSMsgType, web

from hanoi_pi.control.remote import Answer
from hanoi_pi.exhibit.commands import Cause
from hanoi_pi.exhibit.show import is_cut_off
from hanoi_pi.puzzle import MAX_DISCS
from hanoi_pi.web.api import ask
from hanoi_pi.web.backend import Backend
from hanoi_pi.web.connections import Connection, connection_of
from hanoi_pi.web.feed import Feed, Mailbox
from hanoi_pi.web.guard import Guard, answer

MAX_PAGES = 100
MAX_MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 200
PING_SECONDS = 20.0
STALL_SECONDS = 30.0

Json = dict[str, Any]


class Live:
    """Sends the feed. It takes requests that carry the token."""

    def __init__(self, backend: Backend, feed: Feed, guard: Guard) -> None:
        self._backend, self._feed, self._guard = backend, feed, guard
        self._held: set[tuple[Mailbox, str]] = set()
        """Which page holds which button."""
        self._stages: set[Mailbox] = set()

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
                await self._listen(page, mailbox, "stage" in request.query)
            finally:
                sending.cancel()
                connection.drop()
                self._attend(mailbox, False)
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

    async def _listen(self, page: web.WebSocketResponse, mailbox: Mailbox, stage: bool) -> None:
        """A request that says `answer` gets a reply; any other hears only of a refusal."""
        async for message in page:
            if message.type is not WSMsgType.TEXT:
                return
            request = _parse(message.data)
            reply = await self._obey(request, mailbox, stage)
            if request.get("answer") or not reply["ok"]:
                kind = "reply" if request.get("answer") else "refusal"
                mailbox.put(kind, json.dumps({"type": kind, **reply}))
            self._feed.changed()
            await asyncio.sleep(1 / MESSAGES_A_SECOND)

    async def _obey(self, request: Json, page: Mailbox, stage: bool) -> Json:
        remote = self._backend.remote
        if not self._guard.accepts(str(request.get("token", ""))):
            self._attend(page, False)
            return {"ok": False, "cause": "token"}
        match request:
            case {"do": "unlock"}:
                self._attend(page, stage)
            case {"do": "command", "line": str(line)}:
                source = "stage" if request.get("teaching") else "page"
                return await _reply_to(partial(remote.submit, line, source=source))
            case {"do": "change", "values": dict(values)} if _are_texts(values):
                return await _reply_to(partial(remote.change, values))
            case {"do": "foresee", "discs": int(discs)} if 1 <= discs <= MAX_DISCS:
                return {"ok": True, "cutOff": is_cut_off(self._backend.settings.options, discs)}
            case _ if not self._flip(request, page):
                return {"ok": False, "cause": Cause.BAD_COMMAND}
        return {"ok": True}

    def _flip(self, request: Json, page: Mailbox) -> bool:
        """Returns whether the exhibit has such a switch. Only the emulator has any."""
        if not (bench := self._backend.workbench):
            return False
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
                return False
        return True

    def _attend(self, page: Mailbox, present: bool) -> None:
        """The stage is attended while any that may control is open."""
        before = bool(self._stages)
        self._stages = self._stages | {page} if present else self._stages - {page}
        if bool(self._stages) != before:
            self._backend.remote.attend(not before)

    def _hold(self, page: Mailbox, button: str, down: bool) -> None:
        """A button is down while any page holds it."""
        self._held = self._held | {(page, button)} if down else self._held - {(page, button)}
        if (bench := self._backend.workbench) and button in bench.buttons:
            bench.hold(button, any(held == button for _, held in self._held))


def _parse(text: str) -> Json:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return request if isinstance(request, dict) else {}


def _are_texts(values: Json) -> bool:
    return all(isinstance(value, str | None) for value in values.values())


async def _reply_to(request: Callable[[Answer], None]) -> Json:
    try:
        reply = await ask(request)
    except TimeoutError:
        return {"ok": False, "cause": "no-answer"}
    return {"ok": reply.ok, "cause": reply.cause, "notes": reply.notes, "problems": reply.problems}
