"""The newest picture and state, offered to each open page."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import is_not
from typing import TypeVarTuple

from hanoi_pi.web import messages
from hanoi_pi.web.backend import Backend
from hanoi_pi.web.guard import Guard

EMULATOR_FPS = 60
STAFF_FPS = 30
# Shared by all pages, so that a crowd costs the exhibit no more than a few pages do.
FRAMES_A_SECOND = 480
BYTES_A_SECOND = 12_000_000
# A hung loop sends no news, and a page takes silence for a lost connection.
PULSE_SECONDS = 2.0

Message = str | bytes
Sources = TypeVarTuple("Sources")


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

    def __init__(self, backend: Backend, guard: Guard) -> None:
        self._backend, self._guard = backend, guard
        self._written: dict[object, tuple[tuple[object, ...], str]] = {}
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
        if not self._mailboxes:
            self._sent.clear()
        for topic, message in self._sent.items():
            mailbox.put(topic, message)
        self._mailboxes.add(mailbox)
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
                share = max(1 / FRAMES_A_SECOND, len(self._sent["frame"]) / BYTES_A_SECOND)
                await asyncio.sleep(max(1 / fastest, self.pages * share))

    def _publish(self) -> None:
        backend, remote = self._backend, self._backend.remote
        setup, bench = remote.setup(), backend.workbench
        zone = setup.settings.hours.zone
        news: dict[str, Message] = {
            "setup": self._reuse(messages.setup_message, setup, self._guard.locked, bool(bench)),
            "frame": messages.frame_message(backend.view()),
            "state": messages.state_message(remote.vitals(), remote.schedule()),
            "journal": self._reuse(messages.journal_message, remote.journal(), zone),
        }
        if bench:
            news["readings"] = messages.readings_message(bench.readings())
        for topic, message in news.items():
            if message != self._sent.get(topic):
                for mailbox in self._mailboxes:
                    mailbox.put(topic, message)
        self._sent = news

    def _reuse(self, write: Callable[[*Sources], str], *sources: *Sources) -> str:
        """A long message is written again only when one of its sources is another object."""
        kept = self._written.get(write)
        if kept is None or any(map(is_not, kept[0], sources)):
            kept = self._written[write] = sources, write(*sources)
        return kept[1]
