"""`hanoi-pi record`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli import options
from hanoi_pi.cli.group import BadInput, Failure
from hanoi_pi.cli.piping import Progress
from hanoi_pi.files import replace_file

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings


@click.command()
@options.discs_argument
@options.config_option
@options.set_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The file to write: .gif, .webp, .mp4, or .png for a sheet of frames.",
)
@click.option(
    "--script",
    help='A visit, such as "1 A 0.5 C 5": a number waits that many seconds, '
    "and start or a peg's letter taps that button.",
)
@click.option(
    "--every",
    metavar="SECONDS",
    type=click.FloatRange(0.01, 3600),
    help="The time between the frames of a sheet.  [default: 1]",
)
@click.option(
    "--scale",
    metavar="PIXELS",
    type=click.IntRange(1, 64),
    help="The width of an LED.  [default: 4 to 16, by the panel's size]",
)
def record(
    discs: int | None,
    config: Path | None,
    overrides: tuple[str, ...],
    out: Path,
    script: str | None,
    every: float | None,
    scale: int | None,
) -> None:
    """Film one show of N discs, or a scripted visit."""
    from hanoi_pi.app.filming import ScriptError
    from hanoi_pi.config.reading import load_settings
    from hanoi_pi.emulator.film import FilmError

    with options.mistakes_as_bad_input():
        overrides = options.with_discs(discs, overrides)
        settings = load_settings(config, emulated=True, overrides=overrides)
    try:
        click.echo(_record(settings, out, script, every, scale), err=out == Path("/dev/stdout"))
    except ScriptError as error:
        raise BadInput(f"--script: {error}") from None
    except FilmError as error:
        raise Failure(str(error)) from None
    except OSError as error:
        raise Failure(f"Cannot write {out}: {error.strerror}. Choose another --out.") from None


def _record(
    settings: "Settings", out: Path, text: str | None, every: float | None, scale: int | None
) -> str:
    from hanoi_pi.app import filming
    from hanoi_pi.emulator import film as films

    write = films.WRITERS.get(out.suffix.lower() or ".gif")
    if write is None:
        raise BadInput(f"--out cannot end in {out.suffix}; use {', '.join(films.WRITERS)}.")
    sheet = write is films.sheet
    if every is not None and not (sheet and every > 0):  # click's range lets NaN through
        raise BadInput("--every takes the seconds between the frames of a sheet, a .png file.")
    script = filming.ONE_SHOW if text is None else filming.parse_script(text, settings.puzzle.pegs)
    across = max(settings.display.size)
    scale = scale or max(4, min(12, 512 // across) if sheet else min(16, 768 // across))
    if scale > (most := max(4, films.MOST_PIXELS_ACROSS // across)):
        raise BadInput(f"--scale {scale} is too large for this panel; give at most {most}.")
    film = films.Film(settings.display.size, scale, (every or 1) if sheet else films.TICK_SECONDS)
    seconds, limit = float(films.MOST_SECONDS), f"a film has at most {films.MOST_SECONDS:,} seconds"
    if sheet and (room := films.room_on_a_sheet(film)) * film.tick <= seconds:
        seconds, limit = (room - 1) * film.tick, f"this sheet has room for {room} frames"
        if (script.seconds or 0) > seconds + film.tick / 2:
            raise BadInput(f"The script is too long: {limit}. Raise --every, or shorten it.")
    # Known now, these need not cost the wait.
    out.parent.stat()
    if write is films.mp4:
        films.find_ffmpeg()

    progress = Progress(sys.stderr)
    film.progress = progress.tell
    try:
        outcome = filming.shoot(settings, script, film, seconds)
        replace_file(out, write(film))
    finally:
        progress.clear()
    for fault in outcome.faults:
        click.echo(f"Warning: {fault.message} {fault.remedy}", err=True)
    if outcome.whole:
        return f"Wrote {out} ({outcome.seconds:.0f} seconds)."
    if len(film.lengths) >= film.most_pictures:
        limit = f"a film of this panel has at most {film.most_pictures:,} pictures"
    remedy = "shorten the script" if text else "lower show.max_seconds and set show.fit"
    remedy = f"raise --every, or {remedy}" if sheet else remedy
    return (
        f"Wrote {out} ({outcome.seconds:.0f} seconds, cut short: {limit}; {remedy} to see it all)."
    )
