"""`hanoi-pi record`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli.errors import Failure
from hanoi_pi.cli.options import config_option, discs_argument, read_emulated_settings

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings
    from hanoi_pi.emulator.film import Film

# Browsers slow a GIF's frames down if they are any shorter.
FRAME_MILLISECONDS = 20
IDLE_MILLISECONDS = 1000


@click.command()
@discs_argument
@config_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The GIF to write.",
)
def record(discs: int | None, config: Path | None, out: Path) -> None:
    """Write one show of N discs as a GIF."""
    film = _film_show(read_emulated_settings(config, discs))
    from hanoi_pi.files import replace_file

    try:
        replace_file(out, film.gif())
    except OSError as error:
        raise Failure(f"Cannot write {out}: {error.strerror}. Choose another --out.") from None
    cut = ", cut short: lower show.max_seconds and set show.fit to see it all" if film.full else ""
    click.echo(f"Wrote {out} ({film.seconds:.0f} seconds{cut}).")


def _film_show(settings: "Settings") -> "Film":
    from hanoi_pi.app.virtual import VirtualExhibit
    from hanoi_pi.emulator.film import Film
    from hanoi_pi.exhibit.hours import HoursSettings
    from hanoi_pi.exhibit.options import PlaySettings
    from hanoi_pi.exhibit.state import Mode
    from hanoi_pi.hardware.pin_settings import START_BUTTON

    film = Film(*settings.display.size)
    # Always open, and the button starts a show even where it would begin a game.
    with VirtualExhibit(replace(settings, hours=HoursSettings(), play=PlaySettings())) as exhibit:
        exhibit.wait(0)
        film.add(exhibit.wires.view(), IDLE_MILLISECONDS)
        exhibit.tap(START_BUTTON)
        while not film.full:
            exhibit.wait(FRAME_MILLISECONDS / 1000)
            if exhibit.loop.state.mode is Mode.ATTRACT:
                break
            film.add(exhibit.wires.view(), FRAME_MILLISECONDS)
    return film
