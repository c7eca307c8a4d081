"""Puts an exhibit together. The wires and the clock decide whether it is real or emulated."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from hanoi_pi.app.process import Worker
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.control.remote import Setup
from hanoi_pi.exhibit.events import Health, NewSettings
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.machine import initial
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.inputs import Inputs
from hanoi_pi.runtime.loop import Inbox, Loop, Parts
from hanoi_pi.runtime.outputs import Outputs
from hanoi_pi.runtime.reporter import Notifier, Reporter
from hanoi_pi.runtime.screen import Screen
from hanoi_pi.statistics.recorder import Recorder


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
        self.loop = Loop(state, parts, self._setup, clock, inbox)
        self.report(FaultCode.SETTINGS, loaded.fault)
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

    def _described(self, loaded: Loaded, version: int) -> Setup:
        file = loaded.file.name if loaded.file else None
        stats_path = self._stats_path(loaded.settings)
        return Setup(loaded.settings, stats_path, version, file, loaded.problems)

    def _reload(self) -> None:
        """Broken settings leave everything as it is, a plain CLOSE or BRIGHTNESS included."""
        loaded = self.source.load()
        self._apply(loaded, afresh=not loaded.error or loaded.settings != self.settings)

    def _apply(self, loaded: Loaded, afresh: bool) -> None:
        old, self.settings = self.settings.display, (settings := loaded.settings)
        display = settings.display
        brightness = display.brightness if afresh or display.brightness != old.brightness else None
        news = NewSettings(settings.options, brightness, display.size != old.size, afresh)
        self._setup = self._described(loaded, self._setup.version + 1)
        self.loop.post(partial(self._adopt, loaded, self._setup, news))

    def _adopt(self, loaded: Loaded, setup: Setup, news: NewSettings) -> None:
        """On the loop's thread. Each part reopens only if its own keys have changed."""
        settings = loaded.settings
        self.screen.configure(settings.display, loaded.look, self._real_panel(settings))
        self._parts.outputs.configure(settings)
        self._parts.inputs.configure(settings.buttons)
        if self.recorder and setup.stats_path:
            self.recorder.configure(setup.stats_path, settings.hours.zone)
        self.loop.adopt(news, setup)
        self.loop.step(Health(FaultCode.SETTINGS, loaded.fault))
        self.worker.ask(self._follow)
