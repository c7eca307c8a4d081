"""`wiring`."""

from pathlib import Path

import click

from hanoi_pi.cli.errors import Failure
from hanoi_pi.cli.options import config_option, read_settings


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
