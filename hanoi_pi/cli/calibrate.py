"""`calibrate`: its dialogue with the technician."""

import os
import signal
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import zip_longest
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput, Failure, require_posix
from hanoi_pi.cli.options import config_option, mistakes_as_bad_input
from hanoi_pi.config.editing import set_keys
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.values import written
from hanoi_pi.emulator.wires import EmulatedWires
from hanoi_pi.hardware.real_wires import RealWires
from hanoi_pi.hardware.settings import DisplaySettings
from hanoi_pi.scenes.view import View
from hanoi_pi.technician import calibration
from hanoi_pi.technician.calibration import layout_keys, showing
from hanoi_pi.technician.system import service_stopped


@click.command()
@config_option
@click.option(
    "--emulate", is_flag=True, help="Practise on the emulated panel, wired as [emulator] says."
)
def calibrate(config: Path | None, emulate: bool) -> None:
    """Find out how the panel is wired, and save that."""
    from hanoi_pi.config.reading import find_settings, load_settings
    from hanoi_pi.hardware.interfaces import DeviceError

    if not emulate:
        require_posix("calibrate")
    if (path := config or find_settings()) is None:
        raise BadInput("There is no settings file to write to. Name one with --config.")
    with mistakes_as_bad_input():
        settings = load_settings(path, emulated=emulate)
        if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
            raise Failure(f"This user may not change {path}. Run this again with sudo.")
        try:
            Calibration(settings, emulate).run(path)
        except DeviceError as error:
            raise Failure(f"{error.message} {error.remedy}") from None


NO_MATCH = (
    "No wiring of this panel looks like that, and nothing was changed. Check display.driver, "
    "width, height and tiles, and the wires (`hanoi-pi wiring`); then try again."
)
SKETCH_COLUMNS = 9
LED_LETTERS = {(1, 0, 0): "R", (0, 1, 0): "G", (0, 0, 1): "B", (0, 0, 0): "."}


class Calibration:
    def __init__(self, settings: Settings, emulate: bool) -> None:
        self._display = settings.display
        self._emulator = EmulatedWires(settings) if emulate else None
        self._wires = self._emulator or RealWires()

    def run(self, path: Path) -> None:
        # A dropped SSH connection must restore the service too.
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        with nullcontext() if self._emulator else service_stopped():
            click.echo("Stand where a visitor stands, and answer with a number.")
            found = calibration.calibrate(self._display, self._ask)
            if found is None:
                raise Failure(NO_MATCH)
            if self._emulator:
                # The emulated wiring follows [display] by default, and must not move with it.
                wiring = self._emulator.panel.wiring
                order = wiring.color_order or self._emulator.panel.model.order
                set_keys(path, "emulator", _values(wiring.rewired({"color_order": order})))
            set_keys(path, "display", _values(found))
        click.echo(f"\nSaved under [display] in {path}:")
        for key, value in _values(found).items():
            click.echo(f"  {key} = {written(value)}")

    def _ask(self, question: calibration.Question) -> str:
        with showing(question.display, self._wires, question.image):
            if self._emulator:
                click.echo(f"\nThe emulated panel shows:\n{_as_text(self._emulator.view())}")
            click.echo(f"\n{question.text}\n{_menu(question.answers)}\n  0) none of these")
            number = click.prompt("Answer", type=click.IntRange(0, len(question.answers)))
        if not number:
            raise Failure(NO_MATCH)
        return question.answers[number - 1]


def _values(display: DisplaySettings) -> dict[str, object]:
    keys = [*layout_keys(display), *["color_order"] * display.has_color]
    return {key: getattr(display, key) for key in keys}


def _menu(answers: Sequence[str]) -> str:
    if "\n" not in answers[0]:
        return "\n".join(f"  {number}) {answer}" for number, answer in enumerate(answers, 1))
    sketches = [[f"{number})", *answer.split("\n")] for number, answer in enumerate(answers, 1)]
    rows = zip_longest(*sketches, fillvalue="")
    return "\n".join(f"  {''.join(c.ljust(SKETCH_COLUMNS) for c in row)}".rstrip() for row in rows)


def _as_text(view: View) -> str:
    """A pure red, green or blue LED is its initial, and any other lit one is #."""
    channels = zip(view.rgb[0::3], view.rgb[1::3], view.rgb[2::3], strict=True)
    leds = "".join(LED_LETTERS.get((r > 0, g > 0, b > 0), "#") for r, g, b in channels)
    return "\n".join(f"  {leds[n : n + view.width]}" for n in range(0, len(leds), view.width))
