"""`hanoi-pi run`."""

from pathlib import Path

import click

from hanoi_pi.cli.errors import require_posix
from hanoi_pi.cli.options import config_option, mistakes_as_bad_input


@click.command()
@config_option
@click.option(
    "--fallback", is_flag=True, help="If the settings are broken, run on the last good ones."
)
@click.option("--verbose", is_flag=True, help="Log each press and command, and what came of it.")
@click.option("--blank", is_flag=True, hidden=True, help="Only darken the panel.")
def run(config: Path | None, fallback: bool, verbose: bool, blank: bool) -> None:
    """Run the exhibit on real hardware."""
    require_posix("run")
    from hanoi_pi.app.process import Signals, prepare_process

    signals = Signals(hangup_reloads=True)
    prepare_process(verbose)
    from hanoi_pi.app import service
    from hanoi_pi.config import places
    from hanoi_pi.config.source import SettingsSource

    state = places.state_folder()
    source = SettingsSource(config and config.absolute(), falls_back=fallback, state=state)
    with mistakes_as_bad_input():
        if blank:
            service.blank(source.load().settings)
        else:
            service.Service(source).serve(signals)
