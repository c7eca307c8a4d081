"""`hanoi-pi emulate`."""

import os
import sys
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput
from hanoi_pi.cli.options import config_option, discs_argument, read_emulated_settings
from hanoi_pi.config.settings import parse_address


@click.command()
@discs_argument
@config_option
@click.option("--terminal", is_flag=True, help="Show it in this terminal, not in a browser.")
@click.option("--listen", metavar="HOST:PORT", help="Serve the page here.  [127.0.0.1:8080]")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.option("--panel", metavar="URL", help="Also send the picture to this Adalight serial port.")
def emulate(
    discs: int | None,
    config: Path | None,
    terminal: bool,
    listen: str | None,
    no_open: bool,
    panel: str | None,
) -> None:
    """Run the exhibit on this computer, with N discs."""
    from hanoi_pi.app.process import Signals, prepare_process

    signals = Signals(hangup_reloads=False)
    prepare_process(log=not terminal)
    try:
        address = None if listen is None else parse_address(listen)
    except ValueError as error:
        raise BadInput(f"--listen: {error}.") from None
    settings = read_emulated_settings(config, discs)
    capable = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if terminal and not capable:
        raise BadInput(
            "--terminal needs a terminal that can move its cursor. Over SSH, use `ssh -t`."
        )
    from hanoi_pi.app.emulation import Emulation

    Emulation(settings, address, panel).run(signals, terminal, opens_browser=not no_open)
