"""Puts an exhibit together. The wires and the clock decide whether it is real or emulated."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from hanoi_pi.config.look import look_for
from hanoi_pi.config.settings import Settings
from hanoi_pi.control.remote import Setup
from hanoi_pi.emulator.clock import VirtualClock
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.exhibit.events import Health
from hanoi_pi.exhibit.faults import Fault, FaultCode
from hanoi_pi.exhibit.machine import initial
from hanoi_pi.hardware.interfaces import Device, Wires
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.runtime.clock import Clock
from hanoi_pi.runtime.inputs import Inputs
from hanoi_pi.runtime.loop import Inbox, Loop, Parts
from hanoi_pi.runtime.outputs import Outputs
from hanoi_pi.runtime.reporter import Notifier, Reporter
from hanoi_pi.runtime.screen import Screen
from hanoi_pi.runtime.supervisor import Supervised
from hanoi_pi.statistics.recorder import Recorder

D = TypeVar("D", bound=Device)


class Exhibit(ExitStack):
    """Opens nothing until its loop's first turn. Closing it leaves the panel dark."""

    def __init__(
        self,
        settings: Settings,
        wires: Wires,
        clock: Clock,
        *,
        stats_path: Path | None = None,
        notifier: Notifier | None = None,
        real_panel: DisplaySettings | None = None,
    ) -> None:
        super().__init__()
        self.settings = settings
        self._inbox: Inbox = SimpleQueue()
        post = self._inbox.put
        self._kept = ExitStack()
        self.recorder = None
        if stats_path:
            report = partial(self.report, FaultCode.STATISTICS)
            self.recorder = Recorder(stats_path, settings.hours.zone, report)
            self._kept.callback(self.recorder.close)
        self.screen = Screen(settings.display, look_for(settings), wires, post, real_panel)
        parts = Parts(
            self.screen,
            Inputs(settings.buttons, wires, clock, post),
            Outputs(settings, wires, post),
            Reporter(clock, notifier, self.recorder),
        )
        state = initial(settings.options, settings.display.brightness, clock.now())
        self.loop = Loop(state, parts, Setup(settings, stats_path), clock, self._inbox)
        # The display and the rest may each wait a second for a stalled peer, so they wait together.
        closer = threading.Thread(target=self._kept.close, name="closing", daemon=True)
        devices = self.screen.close, parts.outputs.close, parts.inputs.close
        for ending in reversed((self.loop.finish, closer.start, *devices, closer.join)):
            self.callback(ending)

    def start(self) -> None:
        """Shows the first frame, then starts the thread that writes statistics."""
        self.loop.turn()
        if self.recorder:
            self.recorder.start()

    def keep(self, code: FaultCode, open_device: Callable[[], D]) -> Supervised[D]:
        """Opens something now, and again whenever it has failed."""
        kept = Supervised(code, open_device, self._inbox.put)
        kept.maintain()
        self.loop.chores.append(kept.maintain)
        self.on_close(kept.close)
        return kept

    def on_close(self, close: Callable[[], None]) -> None:
        """Calls `close` when the exhibit closes, on a thread that does not hold the panel up."""
        self._kept.callback(close)

    def report(self, code: FaultCode, fault: Fault | None) -> None:
        self._inbox.put(Health(code, fault))

    def halt(self) -> None:
        """Safe on any thread, and in a signal handler."""
        self.loop.halt()


class VirtualExhibit(Exhibit):
    def __init__(
        self, settings: Settings, clock: VirtualClock | None = None, stats_path: Path | None = None
    ) -> None:
        self.clock = clock or VirtualClock()
        self.wires = EmulatedWires(settings, self.clock)
        super().__init__(settings, self.wires, self.clock, stats_path=stats_path)

    def wait(self, seconds: float) -> None:
        """Turns the loop wherever the real one would wake."""
        until = self.clock.now() + seconds
        self.loop.turn()
        while self.clock.now() < until:
            self.clock.advance(min(until, self.loop.deadline))
            self.loop.turn()

    def tap(self, button: str) -> None:
        self.wires.hold(button, True)
        self.wires.hold(button, False)
