"""`doctor`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput, Failure
from hanoi_pi.cli.options import config_option


@contextmanager
def needing_a_pi(command: str) -> Iterator[None]:
    """Around the imports of modules that Windows lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("fcntl", "grp", "pwd"):
            raise
        message = f"`hanoi-pi {command}` needs a Raspberry Pi; here, use `hanoi-pi emulate`."
        raise BadInput(message) from None


@click.command()
@config_option
@click.option("--json", "for_programs", is_flag=True, help="Print the findings as JSON.")
def doctor(config: Path | None, for_programs: bool) -> None:
    """Find faults, each with its remedy.

    Run it with sudo. It exits 1 if it finds a fault.
    """
    with needing_a_pi("doctor"):
        from hanoi_pi.config.source import in_force
        from hanoi_pi.technician.doctor import examine, this_machine
        from hanoi_pi.technician.doctor.findings import as_json, as_text, count_faults

    loaded = in_force(config)
    if config and loaded.error:
        raise BadInput(str(loaded.error))
    findings = examine(this_machine(loaded))
    click.echo(as_json(findings) if for_programs else as_text(findings))
    if count_faults(findings):
        sys.exit(Failure.exit_code)
