"""The newest picture and state, offered to each open page."""

import asyncio
import json
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hanoi_pi import __version__
from hanoi_pi.control.remote import Vitals
from hanoi_pi.emulator.workbench import Readings
from hanoi_pi.scenes.view import View
from hanoi_pi.web.backend import Backend

EMULATOR_FPS = 60
STAFF_FPS = 30
# Shared by all pages, so that a crowd costs the exhibit no more than a few pages do.
FRAMES_A_SECOND = 480
# A hung loop sends no news, and a page takes silence for a lost connection.
PULSE_SECONDS = 2.0

Message = str | bytes


class Mailbox:
    """Holds one message of each topic, so that a slow page skips the stale ones."""

    def __init__(self) -> None:
        self._messages: dict[str, Message] = {}
        self._filled = asyncio.Event()

    def put(self, topic: str, message: Message) -> None:
        self._messages[topic] = message
        self._filled.set()

    async def take(self) -> Message:
        while not self._messages:
            self._filled.clear()
            await self._filled.wait()
        return self._messages.pop(next(iter(self._messages)))


class Feed:
    """With no page open it neither wakes nor looks at the exhibit."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._mailboxes: set[Mailbox] = set()
        self._sent: dict[str, Message] = {}
        self._news = asyncio.Event()
        self._to_wake: asyncio.AbstractEventLoop | None = None

    @property
    def pages(self) -> int:
        return len(self._mailboxes)

    def changed(self) -> None:
        """Safe on any thread."""
        if loop := self._to_wake:
            self._to_wake = None
            with suppress(RuntimeError):  # The server has closed.
                loop.call_soon_threadsafe(self._news.set)

    @contextmanager
    def subscription(self) -> Iterator[Mailbox]:
        mailbox = Mailbox()
        self._mailboxes.add(mailbox)
        self._sent.clear()
        self._news.set()
        try:
            yield mailbox
        finally:
            self._mailboxes.discard(mailbox)

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        # A little over the loop's own rate, or the two would beat and drop frames.
        fastest = 1.2 * (EMULATOR_FPS if self._backend.workbench else STAFF_FPS)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(PULSE_SECONDS if self._mailboxes else None):
                    await self._news.wait()
            self._news.clear()
            if self._mailboxes:
                self._to_wake = loop
                self._publish()
                await asyncio.sleep(max(1 / fastest, self.pages / FRAMES_A_SECOND))

    def _publish(self) -> None:
        backend = self._backend
        messages: dict[str, Message] = {
            "setup": _setup(backend),
            "frame": _frame(backend.view()),
            "state": _state(backend.remote.vitals()),
        }
        if workbench := backend.workbench:
            messages["readings"] = _readings(workbench.readings())
        for topic, message in messages.items():
            if message != self._sent.get(topic):
                for mailbox in self._mailboxes:
                    mailbox.put(topic, message)
        self._sent = messages


def _setup(backend: Backend) -> str:
    settings, workbench = backend.settings, backend.workbench
    return json.dumps(
        {
            "type": "setup",
            "version": __version__,
            "title": settings.show.title,
            "driver": settings.display.driver,
            "discs": settings.puzzle.discs,
            "buttons": list(workbench.buttons if workbench else settings.buttons.names),
            "locked": settings.web.token_file is not None,
            "workbench": workbench
            and {"devices": list(workbench.devices), "canScramble": workbench.can_scramble},
        }
    )


def _frame(view: View) -> bytes:
    return struct.pack(">HH", view.width, view.height) + view.rgb


def _state(vitals: Vitals) -> str:
    status = vitals.status.as_json()
    del status["towers"], status["held"]
    return json.dumps(
        {
            **status,
            "type": "state",
            "drawing": vitals.drawing,
            "now": int(time.time()),
            "started": vitals.started,
            "lastPress": vitals.last_press,
            "visits": sum(vitals.visits.values()),
        }
    )


def _readings(readings: Readings) -> str:
    return json.dumps(
        {
            "type": "readings",
            "lamp": readings.lamp and round(readings.lamp, 2),
            "hertz": readings.hertz,
            "jammed": sorted(readings.jammed),
            "unplugged": sorted(readings.unplugged),
        }
    )
