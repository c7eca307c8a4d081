"""What the commands that read the settings file share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli.group import BadInput
from hanoi_pi.puzzle import MAX_DISCS

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings

config_option = click.option(
    "--config", type=click.Path(path_type=Path, readable=False), help="The settings file."
)
discs_argument = click.argument(
    "discs", metavar="[N]", type=click.IntRange(1, MAX_DISCS), required=False
)
set_option = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    help="Try a setting, such as puzzle.discs=5. It outranks the file, and may be repeated.",
)


def read_settings(path: Path | None, overrides: Sequence[str] = ()) -> "Settings":
    """The settings in `path`; without one, those installed on this machine, else the defaults."""
    from hanoi_pi.config.reading import find_settings, load_settings

    with mistakes_as_bad_input():
        return load_settings(path or find_settings(), overrides=overrides)


def with_discs(discs: int | None, overrides: Sequence[str]) -> tuple[str, ...]:
    return tuple(overrides) if discs is None else (f"puzzle.discs={discs}", *overrides)


@contextmanager
def mistakes_as_bad_input() -> Iterator[None]:
    from hanoi_pi.config.problems import SettingsError

    try:
        yield
    except SettingsError as error:
        raise BadInput(str(error)) from None
