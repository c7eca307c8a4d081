"""`doctor`."""

import sys
from pathlib import Path

import click

from hanoi_pi.cli.errors import BadInput, Failure, require_posix
from hanoi_pi.cli.options import config_option


@click.command()
@config_option
@click.option("--json", "for_programs", is_flag=True, help="Print the findings as JSON.")
def doctor(config: Path | None, for_programs: bool) -> None:
    """Find faults in the Pi, its devices and the service, each with its remedy.

    Run it with sudo. It exits 1 if it finds a fault.
    """
    require_posix("doctor")
    from hanoi_pi.config.problems import SettingsError
    from hanoi_pi.technician.doctor import examine_this_machine
    from hanoi_pi.technician.doctor.findings import as_json, as_text, count_faults

    try:
        findings = examine_this_machine(config)
    except SettingsError as error:
        raise BadInput(str(error)) from None
    click.echo(as_json(findings) if for_programs else as_text(findings))
    if count_faults(findings):
        sys.exit(Failure.exit_code)
