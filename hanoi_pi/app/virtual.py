"""The exhibit on emulated wires, and the same on virtual time."""

from pathlib import Path

from hanoi_pi.app.exhibit import Exhibit
from hanoi_pi.app.keeper import Keeper, Update
from hanoi_pi.config.look import look_for
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.control.remote import Setup
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.hardware.clock import SystemClock, VirtualClock


class EmulatedExhibit(Exhibit):
    """Whatever the settings say, it touches no device and keeps its figures in `stats_path`."""

    def __init__(self, keeper: Keeper, clock: VirtualClock | None, stats_path: Path | None) -> None:
        self.wires, self.stats_path = EmulatedWires(keeper.loaded.settings, clock), stats_path
        super().__init__(keeper, self.wires, clock or SystemClock(trusted=True))

    def _stats_path(self, settings: Settings) -> Path | None:
        return self.stats_path

    def _adopt(self, update: Update, setup: Setup) -> None:
        super()._adopt(update, setup)
        self.wires.configure(setup.settings)


class VirtualExhibit(EmulatedExhibit):
    def __init__(
        self,
        settings: Settings | SettingsSource,
        clock: VirtualClock | None = None,
        stats_path: Path | None = None,
    ) -> None:
        self.clock = clock or VirtualClock()
        if isinstance(settings, SettingsSource):
            keeper = Keeper(settings)
        else:
            loaded = Loaded(settings, look_for(settings), None)
            keeper = Keeper(SettingsSource(None, emulated=True), loaded)
        super().__init__(keeper, self.clock, stats_path)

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
