"""`install` and `uninstall`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from hanoi_pi.cli.group import BadInput, Failure, needing_a_pi
from hanoi_pi.cli.options import config_option, read_settings

dry_run_option = click.option("--dry-run", is_flag=True, help="Show every change, and make none.")


@contextmanager
def _installer(command: str) -> Iterator[None]:
    with needing_a_pi(command):
        from hanoi_pi.technician.installer.machine import BadRequest, InstallError
    try:
        yield
    except InstallError as error:
        raise (BadInput if isinstance(error, BadRequest) else Failure)(str(error)) from None


@click.command()
@config_option
@click.option(
    "--wheels",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Take Python packages only from here, with no network, and install its plug-ins.",
)
@dry_run_option
def install(config: Path | None, wheels: Path | None, dry_run: bool) -> None:
    """Install the exhibit as a service, or upgrade it.

    Needs sudo. Settings and statistics are kept; with --config, that file becomes the settings.
    """
    if not wheels:  # a newer version among the wheels may know keys that this one does not
        read_settings(config)
    with _installer("install"):
        from hanoi_pi.technician.installer.install import plan_install
        from hanoi_pi.technician.installer.machine import Machine
        from hanoi_pi.technician.installer.plan import carry_out, show

        machine = Machine()
        plan = plan_install(machine, config, wheels, foresee=dry_run)
        (show if dry_run else carry_out)(plan, machine, click.echo)


@click.command()
@config_option
@dry_run_option
def uninstall(config: Path | None, dry_run: bool) -> None:
    """Remove the service, and keep its settings and statistics."""
    with _installer("uninstall"):
        from hanoi_pi.technician.installer.machine import Machine
        from hanoi_pi.technician.installer.plan import carry_out, show
        from hanoi_pi.technician.installer.uninstall import plan_uninstall

        machine = Machine()
        (show if dry_run else carry_out)(plan_uninstall(machine, config), machine, click.echo)
