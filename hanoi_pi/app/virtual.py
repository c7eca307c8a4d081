"""A whole exhibit on emulated wires and virtual time."""

from pathlib import Path

from hanoi_pi.app.assembly import Exhibit
from hanoi_pi.config.settings import Settings
from hanoi_pi.emulator.clock import VirtualClock
from hanoi_pi.emulator.wires import EmulatedWires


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
