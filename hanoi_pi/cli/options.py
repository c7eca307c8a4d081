"""What the commands that read the settings file share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_pi.cli.errors import BadInput

if TYPE_CHECKING:
    from hanoi_pi.config.settings import Settings

config_option = click.option(
    "--config", type=click.Path(path_type=Path, readable=False), help="The settings file."
)


def read_settings(path: Path | None) -> "Settings":
    """The settings in `path`; without one, those installed on this machine, else the defaults."""
    from hanoi_pi.config.files import find_settings, load_settings
    from hanoi_pi.config.problems import SettingsError

    try:
        return load_settings(path or find_settings())
    except SettingsError as error:
        raise BadInput(str(error)) from None
