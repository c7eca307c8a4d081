"""`hanoi-pi calibrate`."""

import os
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput, Failure, require_posix
from hanoi_pi.cli.options import config_option, mistakes_as_bad_input


@click.command()
@config_option
@click.option(
    "--emulate", is_flag=True, help="Practise on the emulated panel, wired as [emulator] says."
)
def calibrate(config: Path | None, emulate: bool) -> None:
    """Find out how the panel is wired, and save that."""
    from hanoi_pi.cli.calibration import Calibration
    from hanoi_pi.config.files import find_settings, load_settings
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
