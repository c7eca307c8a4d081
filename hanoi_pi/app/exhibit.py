"""Puts an exhibit together. The wires and the clock decide whether it is real or emulated."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from hanoi_pi.app.keeper import Keeper, Update
from hanoi_pi.app.process import Worker
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import Loaded
from hanoi_pi.control.remote import Setup
from hanoi_pi.exhibit.commands import Cause, Command, Verb, refusal
from hanoi_pi.exhibit.events import Health
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.machine import initial
from hanoi_pi.exhibit.state import Mode
from hanoi_pi.hardware.clock import Clock
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.runtime.inputs import Inputs
from hanoi_pi.runtime.loop import Inbox, Loop, Parts, Request
from hanoi_pi.runtime.outputs import Outputs
from hanoi_pi.runtime.reporter import Notifier, Reporter
from hanoi_pi.runtime.screen import Screen
from hanoi_pi.statistics.recorder import Recorder

MOST_WAITING_COMMANDS = 64

log = logging.getLogger("hanoi_pi")


class Exhibit(ExitStack):
    """Opens nothing until its loop's first turn. Closing it leaves the panel dark."""

    def __init__(
        self, keeper: Keeper, wires: Wires, clock: Clock, notifier: Notifier | None = None
    ) -> None:
        super().__init__()
        self.worker, self._kept = Worker(), ExitStack()
        self._keeper, self._clock = keeper, clock
        loaded, settings = keeper.loaded, keeper.loaded.settings
        inbox: Inbox = SimpleQueue()
        self.recorder = None
        if path := self._stats_path(settings):
            report = partial(self.report, FaultCode.STATISTICS)
            self.recorder = Recorder(path, settings.hours.zone, report)
            self.on_close(self.recorder.close)
        real_panel = keeper.real_panel(settings.display)
        self.screen = Screen(settings.display, loaded.look, wires, inbox.put, real_panel)
        self._parts = parts = Parts(
            self.screen,
            Inputs(settings.buttons, wires, clock, inbox.put),
            Outputs(settings, wires, inbox.put),
            Reporter(clock, notifier, self.recorder),
        )
        state = initial(settings.options, settings.display.brightness, clock.now())
        state = replace(state, closed_until=loaded.closed_until)
        self.loop = Loop(state, parts, keeper.setup(path), clock, inbox, self._ask_to_prepare)
        self.loop.chores.append(self._review_closing)
        self._report_on(loaded)
        self.on_close(keeper.source.close)
        # The display and the rest may each wait a second for a stalled peer, so they wait together.
        closer = threading.Thread(target=self._kept.close, name="closing", daemon=True)
        devices = self.screen.close, parts.outputs.close, parts.inputs.close
        endings = self.loop.finish, self.worker.close, closer.start, *devices, closer.join
        for ending in reversed(endings):
            self.callback(ending)

    @property
    def settings(self) -> Settings:
        return self.loop.setup().settings

    def start(self) -> None:
        """Shows the first frame, then starts the threads that read and write files."""
        self.loop.turn()
        self.worker.start()
        if self.recorder:
            self.recorder.start()

    def ask_reload(self) -> None:
        """Safe on any thread, and in a signal handler."""
        self.worker.ask(self._reload)

    def on_close(self, close: Callable[[], None]) -> None:
        """Calls `close` when the exhibit closes, on a thread that does not hold the panel up."""
        self._kept.callback(close)

    def report(self, code: FaultCode, fault: Fault | None) -> None:
        self.loop.post(Health(code, fault))

    def _stats_path(self, settings: Settings) -> Path | None:
        return None

    def _ask_to_prepare(self, request: Request) -> None:
        if self.worker.backlog < MOST_WAITING_COMMANDS:
            self.worker.ask(partial(self._prepare, request))
        else:
            self.loop.answer(request, refusal(Cause.BUSY, "too many commands are waiting"))

    # On the worker.

    def _reload(self) -> None:
        self._hand_over(update := self._keeper.reload())
        if not update.loaded.error:
            log.info("The settings were reloaded.")

    def _prepare(self, request: Request) -> None:
        """The reply to a change comes once it is stored and in force."""
        if discs := request.command.argument:
            if request.command.on_stage or self.loop.state.mode is not Mode.SHOW:
                self._solve_ahead(discs)
            self.loop.post(request)
        elif isinstance(outcome := self._keeper.obey(request.command, self._clock), Update):
            self._hand_over(outcome)
            self.loop.post(replace(request, notes=outcome.notes))
        else:
            self.loop.answer(request, outcome)

    def _forget_past_closing(self) -> None:
        """Else a Pi that boots with yesterday's date would close again."""
        until = self._keeper.loaded.closed_until
        if until is not None and until <= self._clock.unix():
            self._keeper.obey(Command(Verb.AUTO), self._clock)

    def _hand_over(self, update: Update) -> None:
        self._solve_ahead(update.loaded.settings.puzzle.discs)
        setup = self._keeper.setup(self._stats_path(update.loaded.settings))
        self.loop.post(partial(self._adopt, update, setup))

    def _solve_ahead(self, discs: int) -> None:
        """The first move of 10,000 discs takes several frames' time to find, and is then cached."""
        self._keeper.loaded.settings.puzzle.solution(discs).move(1)

    def _follow(self) -> None:
        """Called once the loop has new settings."""

    # On the loop's thread.

    def _adopt(self, update: Update, setup: Setup) -> None:
        """Each part reopens only if its own keys have changed."""
        settings, display = setup.settings, setup.settings.display
        self.screen.configure(display, update.loaded.look, self._keeper.real_panel(display))
        self._parts.outputs.configure(settings)
        self._parts.inputs.configure(settings.buttons)
        if self.recorder and setup.stats_path:
            self.recorder.configure(setup.stats_path, settings.hours.zone)
        self.loop.adopt(update.event, setup, update.from_file)
        self._report_on(update.loaded)
        self.worker.ask(self._follow)

    def _review_closing(self) -> None:
        if self._keeper.loaded.closed_until is not None and self.loop.state.closed_until is None:
            self.worker.ask(self._forget_past_closing)

    def _report_on(self, loaded: Loaded) -> None:
        self.loop.step(Health(FaultCode.SETTINGS, loaded.fault))
        self.loop.step(Health(FaultCode.STAFF_STORE, loaded.store_fault))
