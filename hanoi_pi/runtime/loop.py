"""The one synchronous loop: takes events from its queue, steps the exhibit, draws, and sleeps."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from hanoi_pi.control.remote import ENDED, Setup, Vitals
from hanoi_pi.exhibit.commands import Command, CommandError, Verb, parse_command
from hanoi_pi.exhibit.events import (
    Announcement,
    Event,
    NewSettings,
    Noise,
    Press,
    Reply,
    Tick,
    Tone,
    Visit,
    WallClock,
)
from hanoi_pi.exhibit.machine import next_deadline, step
from hanoi_pi.exhibit.state import State
from hanoi_pi.exhibit.status import Status, status
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.inputs import Inputs
from hanoi_pi.runtime.outputs import Outputs
from hanoi_pi.runtime.reporter import Reporter
from hanoi_pi.runtime.screen import Screen

# Devices are retried and the picture is sent again this often.
UPKEEP_SECONDS = 1.0
SILENT_SECONDS = 3.0
# However much waits in the queue, the picture is drawn again after this much of it.
MESSAGES_A_TURN = 32
SECONDS_A_TURN = 0.01


@dataclass(frozen=True)
class Request:
    command: Command
    reply: Callable[[str], None]


Message = Event | Request | Callable[[], None]
Inbox = SimpleQueue[Message]


@dataclass(frozen=True)
class Parts:
    screen: Screen
    inputs: Inputs
    outputs: Outputs
    reporter: Reporter


class Loop:
    """Implements `Remote`. Other threads may call that, `post` and `halt`, and nothing else."""

    def __init__(
        self, state: State, parts: Parts, setup: Setup, clock: Clock, inbox: Inbox
    ) -> None:
        self.state, self._setup = state, setup
        self.announce: Callable[[str], None] = lambda line: None
        self.chores: list[Callable[[], None]] = []
        """Run once a second, on the loop's thread."""
        self._parts, self._clock, self._inbox = parts, clock, inbox
        self._watchers: list[Callable[[], None]] = []
        self._last_turn = self._upkeep_at = clock.now()
        self._started = clock.unix()
        self._last_press: float | None = None
        self._presses = self._noise = 0
        self._halted = self._finished = False

    @property
    def deadline(self) -> float:
        """When the next turn is due if no further message comes."""
        parts = self._parts
        if not self._inbox.empty():
            return self._last_turn
        return min(
            next_deadline(self.state),
            self._upkeep_at,
            parts.screen.deadline,
            parts.inputs.deadline,
            parts.outputs.deadline,
            parts.reporter.deadline,
        )

    def run(self) -> None:
        while not self._halted:
            try:
                message = self._inbox.get(timeout=max(0.0, self.deadline - self._clock.now()))
            except Empty:
                pass
            else:
                self._receive(message)
            self.turn()

    def turn(self) -> None:
        parts = self._parts
        self._drain()
        now = self._clock.now()
        if now >= parts.inputs.deadline:
            parts.inputs.settle(now)
            self._drain()
            now = self._clock.now()
        if upkeep := now >= self._upkeep_at:
            self._read_wall_clock()
        elif now >= next_deadline(self.state):
            self.step(Tick())
        now = self._clock.now()
        parts.screen.update(self.state, now)
        parts.outputs.update(self.state, now)
        if upkeep:
            self._keep_up(now)
        parts.reporter.drew(now)
        self._last_turn = now
        for watcher in self._watchers:
            watcher()

    def adopt(self, news: NewSettings, setup: Setup) -> None:
        """This turn then opens whatever the new settings have closed."""
        self._setup, self._upkeep_at = setup, self._last_turn
        self.step(news)
        self._read_wall_clock()

    def post(self, message: Message) -> None:
        """Safe in a signal handler too. A function is called on the loop's thread."""
        self._inbox.put(message)
        if self._finished:
            self._refuse_all()

    def halt(self) -> None:
        self._halted = True
        self._inbox.put(Tick())

    def finish(self) -> None:
        """Counts a visit that is cut short, and leaves nobody waiting for a reply."""
        self.step(Command(Verb.STOP))
        self._finished = True
        self._refuse_all()

    def submit(self, line: str, reply: Callable[[str], None], source: str = "control") -> None:
        try:
            self.post(Request(parse_command(line), reply))
        except CommandError as error:
            reply(f"ERR {error}")

    def vitals(self) -> Vitals:
        return Vitals(
            status=self.status(),
            drawing=self._clock.now() - self._last_turn < SILENT_SECONDS,
            started=self._started,
            last_press=self._last_press,
            presses=self._presses,
            frames=self._parts.screen.frames,
            visits=dict(self._parts.reporter.visits),
        )

    def setup(self) -> Setup:
        return self._setup

    def watch(self, changed: Callable[[], None]) -> Callable[[], None]:
        # Replaced, never changed in place, since the loop may be walking it.
        self._watchers = [*self._watchers, changed]

        def unwatch() -> None:
            self._watchers = [other for other in self._watchers if other is not changed]

        return unwatch

    def status(self) -> Status:
        return status(self.state, self._clock.now(), self._parts.inputs.held, self._noise)

    def step(self, event: Event) -> str:
        """Carries out the event's effects, and returns its reply if it has one."""
        now = self._clock.now()
        self.state, effects = step(self.state, event, now)
        reply, tones = "", []
        for effect in effects:
            match effect:
                case Reply():
                    reply = effect.line
                case Announcement():
                    self.announce(effect.line)
                case Tone():
                    tones.append(effect)
                case Visit():
                    self._parts.reporter.visit(effect)
        if tones:
            self._parts.outputs.play(tones, now)
        self._parts.reporter.observe(self.state, now)
        return reply

    def _read_wall_clock(self) -> None:
        # Asking for trust can be costly, and matters only to opening hours.
        trusted = not self.state.options.hours.in_use or self._clock.trusted()
        self.step(WallClock(self._clock.unix(), trusted))

    def _keep_up(self, now: float) -> None:
        self._upkeep_at = now + UPKEEP_SECONDS
        self._parts.screen.refresh()
        self._parts.inputs.maintain(now)
        self._parts.outputs.maintain()
        for chore in self.chores:
            chore()

    def _drain(self) -> None:
        until = self._clock.now() + SECONDS_A_TURN
        for _ in range(MESSAGES_A_TURN):
            if self._inbox.empty() or self._clock.now() > until:
                return
            self._receive(self._inbox.get())

    def _refuse_all(self) -> None:
        with suppress(Empty):
            while True:
                if isinstance(message := self._inbox.get_nowait(), Request):
                    message.reply(ENDED)

    def _receive(self, message: Message) -> None:
        if callable(message):
            message()
        elif isinstance(message, Request):
            reply = self.step(message.command)
            if message.command.verb is Verb.STATUS:
                reply = f"OK {json.dumps(self.status().as_json())}"
            message.reply(reply)
        elif isinstance(message, Noise):
            self._noise += 1
        else:
            if isinstance(message, Press):
                self._last_press, self._presses = self._clock.unix(), self._presses + 1
            self.step(message)
