"""What the commands that read the settings file share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli.errors import BadInput
from hanoi_pi.puzzle import MAX_DISCS

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings

config_option = click.option(
    "--config", type=click.Path(path_type=Path, readable=False), help="The settings file."
)
discs_argument = click.argument(
    "discs", metavar="[N]", type=click.IntRange(1, MAX_DISCS), required=False
)


def read_settings(path: Path | None) -> "Settings":
    """The settings in `path`; without one, those installed on this machine, else the defaults."""
    from hanoi_pi.config.files import find_settings, load_settings

    with mistakes_as_bad_input():
        return load_settings(path or find_settings())


def read_emulated_settings(path: Path | None, discs: int | None) -> "Settings":
    """The settings in `path` or the defaults, with the command line's number of discs."""
    from hanoi_pi.config import conflicts
    from hanoi_pi.config.files import load_settings

    with mistakes_as_bad_input():
        settings = load_settings(path, emulated=True)
    if discs is None:
        return settings
    grow_to = settings.show.grow_to
    show = replace(settings.show, grow_to=grow_to if grow_to and grow_to >= discs else None)
    settings = replace(settings, puzzle=replace(settings.puzzle, discs=discs), show=show)
    for conflict in conflicts.find(settings, emulated=True):
        raise BadInput(f"{discs} discs do not go with {path}: {conflict.message}")
    return settings


@contextmanager
def mistakes_as_bad_input() -> Iterator[None]:
    from hanoi_pi.config.problems import SettingsError

    try:
        yield
    except SettingsError as error:
        raise BadInput(str(error)) from None
