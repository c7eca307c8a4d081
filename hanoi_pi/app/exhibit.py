"""Puts an exhibit together. The wires and the clock decide whether it is real or emulated."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from hanoi_pi.app.process import Worker
from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.config.times import parse_moment
from hanoi_pi.control.remote import Setup
from hanoi_pi.exhibit.commands import Cause, Command, CommandError, Verb, refusal
from hanoi_pi.exhibit.events import Health, NewSettings
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.machine import initial
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.inputs import Inputs
from hanoi_pi.runtime.loop import Inbox, Loop, Parts, Request
from hanoi_pi.runtime.outputs import Outputs
from hanoi_pi.runtime.reporter import Notifier, Reporter
from hanoi_pi.runtime.screen import Screen
from hanoi_pi.statistics.recorder import Recorder

MOST_WAITING_CHANGES = 64


class Exhibit(ExitStack):
    """Opens nothing until its loop's first turn. Closing it leaves the panel dark."""

    def __init__(
        self,
        source: SettingsSource,
        loaded: Loaded,
        wires: Wires,
        clock: Clock,
        notifier: Notifier | None = None,
    ) -> None:
        super().__init__()
        self.source, self.settings = source, (settings := loaded.settings)
        self.worker, self._kept = Worker(), ExitStack()
        self._clock, self._closed_until = clock, loaded.closed_until
        self._setup = self._described(loaded, version=0)
        self.recorder = None
        if path := self._setup.stats_path:
            report = partial(self.report, FaultCode.STATISTICS)
            self.recorder = Recorder(path, settings.hours.zone, report)
            self.on_close(self.recorder.close)
        inbox: Inbox = SimpleQueue()
        real_panel = self._real_panel(settings)
        self.screen = Screen(settings.display, loaded.look, wires, inbox.put, real_panel)
        self._parts = parts = Parts(
            self.screen,
            Inputs(settings.buttons, wires, clock, inbox.put),
            Outputs(settings, wires, inbox.put),
            Reporter(clock, notifier, self.recorder),
        )
        state = initial(settings.options, settings.display.brightness, clock.now())
        self.loop = Loop(
            replace(state, closed_until=loaded.closed_until), parts, self._setup, clock, inbox
        )
        self.loop.keep = self._ask_to_keep
        self.loop.chores.append(self._chore)
        self.report(FaultCode.SETTINGS, loaded.fault)
        self.report(FaultCode.STAFF_STORE, loaded.store_fault)
        self.on_close(source.close)
        # The display and the rest may each wait a second for a stalled peer, so they wait together.
        closer = threading.Thread(target=self._kept.close, name="closing", daemon=True)
        devices = self.screen.close, parts.outputs.close, parts.inputs.close
        endings = self.loop.finish, self.worker.close, closer.start, *devices, closer.join
        for ending in reversed(endings):
            self.callback(ending)

    def start(self) -> None:
        """Shows the first frame, then starts the thread that writes statistics."""
        self.loop.turn()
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

    def _real_panel(self, settings: Settings) -> DisplaySettings | None:
        """A second display, which gets the same picture."""
        return None

    def _follow(self) -> None:
        """Called on the worker once the loop has new settings."""

    def _adapted(self, loaded: Loaded) -> Loaded:
        return loaded

    def _described(self, loaded: Loaded, version: int) -> Setup:
        file = loaded.file.name if loaded.file else None
        stats_path = self._stats_path(loaded.settings)
        return Setup(loaded.settings, stats_path, version, file, loaded.problems, loaded.changes)

    def _reload(self) -> None:
        self._apply(self.source.load(), None)

    def _ask_to_keep(self, request: Request) -> None:
        if self.worker.backlog < MOST_WAITING_CHANGES:
            self.worker.ask(partial(self._keep, request))
        else:
            self.loop.answer(request, refusal(Cause.BUSY, "too many changes are waiting"))

    def _keep(self, request: Request) -> None:
        """The reply comes once the change is stored and in force."""
        try:
            loaded = self._carry_out(request.command)
        except SettingsError as error:
            problems = tuple((problem.key, problem.message) for problem in error.problems)
            words = " ".join(": ".join(filter(None, problem)) for problem in problems)
            self.loop.answer(request, refusal(Cause.BAD_VALUE, words, problems))
        except CommandError as error:
            self.loop.answer(request, refusal(Cause.BAD_TIME, str(error)))
        else:
            notes = ("emulated",) if self.source.emulated else loaded.notes
            trusted = loaded.settings.hours.trust_clock or self._clock.trusted()
            if request.command.verb is Verb.CLOSE_UNTIL and not trusted:
                notes += ("clock",)
            self._apply(loaded, replace(request, notes=notes))

    def _carry_out(self, command: Command) -> Loaded:
        if command.verb in (Verb.OPEN, Verb.AUTO):
            return self.source.close_until(None)
        if command.verb is not Verb.CLOSE_UNTIL:
            return self.source.change(dict(command.changes))
        try:
            moment = parse_moment(command.text, self._clock.unix(), self.settings.hours.zone)
        except ValueError as error:
            raise CommandError(f"CLOSE UNTIL: {error}") from None
        return self.source.close_until(moment)

    def _forget_past_closing(self) -> None:
        """Else a Pi that boots with yesterday's date would close again."""
        if self._closed_until is not None and self._closed_until <= self._clock.unix():
            self._closed_until = self.source.close_until(None).closed_until

    def _chore(self) -> None:
        if self._closed_until is not None and self.loop.state.closed_until is None:
            self.worker.ask(self._forget_past_closing)

    def _apply(self, loaded: Loaded, request: Request | None) -> None:
        """On the worker: hands the loop what `request`, or else a reload, has brought about."""
        loaded = self._adapted(loaded)
        old, self.settings = self.settings, loaded.settings
        self._closed_until, display = loaded.closed_until, loaded.settings.display
        if request is None or request.command.verb is Verb.SAMPLE:
            # A broken file changes nothing, and so leaves a plain CLOSE or BRIGHTNESS in force.
            afresh = relit = not loaded.error or loaded.settings != old
        else:
            afresh = False
            relit = not {"display.brightness", "ALL"}.isdisjoint(dict(request.command.changes))
        brightness, resized = (
            display.brightness if relit else None,
            display.size != old.display.size,
        )
        news = NewSettings(self.settings.options, brightness, resized, afresh, loaded.closed_until)
        self._setup = self._described(loaded, self._setup.version + 1)
        self.loop.post(partial(self._adopt, loaded, self._setup, news, from_file=request is None))
        if request:
            self.loop.post(request)

    def _adopt(self, loaded: Loaded, setup: Setup, news: NewSettings, from_file: bool) -> None:
        """On the loop's thread. Each part reopens only if its own keys have changed."""
        settings = loaded.settings
        self.screen.configure(settings.display, loaded.look, self._real_panel(settings))
        self._parts.outputs.configure(settings)
        self._parts.inputs.configure(settings.buttons)
        if self.recorder and setup.stats_path:
            self.recorder.configure(setup.stats_path, settings.hours.zone)
        self.loop.adopt(news, setup, from_file)
        self.loop.step(Health(FaultCode.SETTINGS, loaded.fault))
        self.loop.step(Health(FaultCode.STAFF_STORE, loaded.store_fault))
        self.worker.ask(self._follow)
