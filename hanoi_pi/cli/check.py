"""`hanoi-pi check`."""

from pathlib import Path

import click

from hanoi_pi.cli.options import config_option, read_settings


@click.command()
@config_option
def check(config: Path | None) -> None:
    """Check the settings file. Touches no hardware."""
    from hanoi_pi.config.reading import find_settings
    from hanoi_pi.config.summary import summarise

    path = config or find_settings()
    settings = read_settings(path)
    click.echo(f"{path}: OK" if path else "There is no settings file, so the defaults apply: OK")
    for line in summarise(settings):
        click.echo(f"  {line}")
