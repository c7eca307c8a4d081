"""Drives the lamp and the buzzer from the loop, so that neither needs a thread."""

from collections.abc import Sequence
from math import inf

from hanoi_pi.config.settings import Settings
from hanoi_pi.exhibit.events import Tone
from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.exhibit.state import State
from hanoi_pi.hardware.interfaces import Wires
from hanoi_pi.hardware.pins import Buzzer, Lamp
from hanoi_pi.runtime.supervisor import Report, Supervised
from hanoi_pi.scenes.lamp import lamp_level


class Output:
    """A device that holds one value, written only when it changes."""

    def __init__(self, device: Supervised[Lamp] | Supervised[Buzzer]) -> None:
        self._device = device
        self._value = 0.0

    def set(self, value: float) -> None:
        if value != self._value:
            self._value = value
            self._device.use(self._write)

    def maintain(self) -> None:
        if not self._device.is_open:
            self._device.maintain(self._write)

    def close(self) -> None:
        self._device.close()

    def _write(self, device: Lamp | Buzzer) -> None:
        device.set(self._value)


class Outputs:
    def __init__(self, settings: Settings, wires: Wires, report: Report) -> None:
        self.deadline = inf
        self._lamp = self._buzzer = None
        if (lamp_pin := settings.lamp.pin) is not None:
            self._lamp = Output(Supervised(FaultCode.LAMP, lambda: Lamp(lamp_pin, wires), report))
        if (pin := settings.buzzer.pin) is not None:
            self._buzzer = Output(Supervised(FaultCode.BUZZER, lambda: Buzzer(pin, wires), report))
        self._fitted = [output for output in (self._lamp, self._buzzer) if output]
        self._tune: list[tuple[float, float]] = []
        """Each tone's pitch, and when it ends."""

    def play(self, tones: Sequence[Tone], now: float) -> None:
        """A new tune cuts the last one short, so that sound never lags behind the picture."""
        self._tune = []
        for tone in tones:
            now += tone.seconds
            self._tune.append((tone.hertz, now))

    def update(self, state: State, now: float) -> None:
        self.deadline = inf
        if self._lamp:
            level, self.deadline = lamp_level(state, now)
            self._lamp.set(level)
        if self._buzzer:
            hertz, ends = next(((hz, ends) for hz, ends in self._tune if ends > now), (0.0, inf))
            self._buzzer.set(hertz)
            self.deadline = min(self.deadline, ends)

    def maintain(self) -> None:
        for output in self._fitted:
            output.maintain()

    def close(self) -> None:
        for output in self._fitted:
            output.close()
