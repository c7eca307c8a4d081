"""`wiring` and `calibrate`: how to wire a panel, and how it was wired."""

import os
import signal
from contextlib import closing, nullcontext
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli.group import BadInput, Failure, require_posix
from hanoi_pi.cli.options import config_option, mistakes_as_bad_input, read_settings

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings
    from hanoi_pi.scenes.view import View
    from hanoi_pi.technician.calibration import Question

NO_MATCH = (
    "No wiring of this panel looks like that, and nothing was changed. Check display.driver, "
    "width, height and tiles, that color_order has a W just if the LEDs have, and the wires "
    "(`hanoi-pi wiring`); then try again."
)
SKETCH_COLUMNS = 9
LED_LETTERS = {(1, 0, 0): "R", (0, 1, 0): "G", (0, 0, 1): "B", (0, 0, 0): "."}


@click.command()
@config_option
@click.option(
    "--svg",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    help="Also write a printable page, with the header and the chain.",
)
def wiring(config: Path | None, svg: Path | None) -> None:
    """List the wires and parts for these settings."""
    from hanoi_pi.hardware.pinout import board_model
    from hanoi_pi.technician.wiring import wiring_sheet
    from hanoi_pi.technician.wiring_page import as_svg, as_text

    sheet = wiring_sheet(read_settings(config), board_model())
    click.echo(as_text(sheet))
    if svg:
        try:
            svg.write_text(as_svg(sheet), encoding="utf-8")
        except OSError as error:
            raise Failure(f"Cannot write {svg}: {error.strerror}. Choose another place.") from None
        click.echo(f"\nWrote {svg}. Open it in a browser to print it.")


@click.command()
@config_option
@click.option(
    "--emulate", is_flag=True, help="Practise on the emulated panel, wired as [emulator] says."
)
def calibrate(config: Path | None, emulate: bool) -> None:
    """Find out how the panel is wired, and save that."""
    from hanoi_pi.config.reading import find_settings, load_settings
    from hanoi_pi.hardware.interfaces import DeviceError
    from hanoi_pi.technician.calibration import NoMatch
    from hanoi_pi.technician.system import service_stopped

    if not emulate:
        require_posix("calibrate")
    if (path := config or find_settings()) is None:
        raise BadInput("There is no settings file to write to. Name one with --config.")
    with mistakes_as_bad_input():
        settings = load_settings(path, emulated=emulate)
        if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
            raise Failure(f"This user may not change {path}. Run this again with sudo.")
        # A dropped SSH connection must restore the service too.
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        try:
            with nullcontext() if emulate else service_stopped():
                _interview(settings, path, emulate)
        except DeviceError as error:
            raise Failure(f"{error.message} {error.remedy}") from None
        except NoMatch:
            raise Failure(NO_MATCH) from None


def _interview(settings: "Settings", path: Path, emulate: bool) -> None:
    from hanoi_pi.config.editing import set_keys
    from hanoi_pi.config.values import written
    from hanoi_pi.emulator.wires import EmulatedWires
    from hanoi_pi.hardware.display import Display
    from hanoi_pi.hardware.real_wires import RealWires
    from hanoi_pi.technician.calibration import NoMatch, find_wiring, showing, wiring_values

    emulator = EmulatedWires(settings) if emulate else None
    display = Display(settings.display, emulator or RealWires())

    def ask(question: "Question") -> str:
        with showing(display, question):
            if emulator:
                click.echo(f"\nThe emulated panel shows:\n{_as_text(emulator.view())}")
            click.echo(f"\n{question.text}\n{_menu(question)}\n  0) none of these")
            number = click.prompt("Answer", type=click.IntRange(0, len(question.answers)))
        if not number:
            raise NoMatch
        return question.answers[int(number) - 1]

    click.echo("Stand where a visitor stands, and answer with a number.")
    with closing(display):
        values = wiring_values(find_wiring(settings.display, ask))
    if emulator:
        # The emulated wiring follows [display] by default, and must not move with it.
        set_keys(path, "emulator", wiring_values(emulator.panel.wiring))
    set_keys(path, "display", values)
    click.echo(f"\nSaved under [display] in {path}:")
    for number, panel in enumerate(values.pop("panels", None) or (), 1):
        click.echo(
            f"  panel {number}: {', '.join(f'{k} = {written(v)}' for k, v in panel.items())}"
        )
    for key, value in values.items():
        if value is not None:
            click.echo(f"  {key} = {written(value)}")


def _menu(question: "Question") -> str:
    answers, across = question.answers, question.columns
    if across:
        boxes = [f"[{answer:>{len(answers[-1])}}]" for answer in answers]
        return "\n".join(
            f"  {''.join(boxes[n : n + across])}" for n in range(0, len(boxes), across)
        )
    if "#" not in answers[0]:
        return "\n".join(f"  {number}) {answer}" for number, answer in enumerate(answers, 1))
    sketches = [[f"{number})", *answer.split("\n")] for number, answer in enumerate(answers, 1)]
    rows = zip_longest(*sketches, fillvalue="")
    return "\n".join(f"  {''.join(c.ljust(SKETCH_COLUMNS) for c in row)}".rstrip() for row in rows)


def _as_text(view: "View") -> str:
    """A pure red, green or blue LED is its initial, and any other lit one is #."""
    channels = zip(view.rgb[0::3], view.rgb[1::3], view.rgb[2::3], strict=True)
    leds = "".join(LED_LETTERS.get((r > 0, g > 0, b > 0), "#") for r, g, b in channels)
    return "\n".join(f"  {leds[n : n + view.width]}" for n in range(0, len(leds), view.width))
