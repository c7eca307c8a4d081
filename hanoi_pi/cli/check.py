"""`hanoi-pi check`."""

from pathlib import Path

import click

from hanoi_pi.cli.options import config_option, read_settings, set_option


@click.command()
@config_option
@set_option
def check(config: Path | None, overrides: tuple[str, ...]) -> None:
    """Check the settings file. Touches no hardware."""
    from hanoi_pi.config.reading import find_settings
    from hanoi_pi.config.source import in_force
    from hanoi_pi.config.summary import staff_summary, summarise

    path = config or find_settings()
    settings = read_settings(path, overrides)
    click.echo(f"{path}: OK" if path else "There is no settings file, so the defaults apply: OK")
    for line in (*summarise(settings), *staff_summary(in_force(path))):
        click.echo(f"  {line}")
