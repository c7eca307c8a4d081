"""The real exhibit, as a service of systemd."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from hanoi_pi.app.exhibit import Exhibit
from hanoi_pi.app.keeper import Keeper
from hanoi_pi.app.process import Signals, settle_memory
from hanoi_pi.config import places
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import SettingsSource
from hanoi_pi.hardware.clock import SystemClock
from hanoi_pi.hardware.display import darken
from hanoi_pi.hardware.pins import Buzzer, Lamp
from hanoi_pi.hardware.real_wires import RealWires
from hanoi_pi.runtime.reporter import Notifier


class Service(Exhibit):
    def __init__(self, source: SettingsSource) -> None:
        """Raises SettingsError, unless the source falls back."""
        keeper, self._notifier = Keeper(source), Notifier()
        super().__init__(keeper, RealWires(), SystemClock(), self._notifier)
        self.on_close(self._notifier.close)

    def serve(self, signals: Signals) -> None:
        with self:
            if self.recorder:
                self.recorder.started(time.time())
            self.start()
            from hanoi_pi.app.controls import Controls  # the first frame need not wait for it

            self._controls = controls = Controls(self.loop, self.screen.view, self.loop.post)
            self.on_close(controls.close)
            self.loop.announce = controls.announce
            self.loop.chores.append(partial(self.worker.ask, controls.maintain))
            self._follow()
            settle_memory()
            signals.connect(self.loop.halt, self.ask_reload)
            self.loop.run()
            self._notifier.send("STOPPING=1")

    def _stats_path(self, settings: Settings) -> Path:
        return settings.stats.path or places.state_folder() / places.STATS_NAME

    def _follow(self) -> None:
        self._controls.follow()
        self._notifier.ready()


def blank(settings: Settings) -> None:
    """For after a kill. What cannot be opened cannot be darkened, and is no further fault."""
    wires = RealWires()
    darken(settings.display, wires)
    for kind, pin in ((Lamp, settings.lamp.pin), (Buzzer, settings.buzzer.pin)):
        if pin is not None:
            with suppress(Exception):
                kind(pin, wires).close()
