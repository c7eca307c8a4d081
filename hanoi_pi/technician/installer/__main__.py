"""What install.sh runs: `hanoi-pi install` without click."""

import argparse
import sys
from functools import partial
from pathlib import Path

from hanoi_pi.technician.installer.install import plan_install
from hanoi_pi.technician.installer.machine import BadRequest, InstallError, Machine
from hanoi_pi.technician.installer.plan import carry_out, show


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="sudo ./install.sh", description="Install the exhibit as a service, or upgrade it."
    )
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="settings to copy to the boot partition")
    add("--wheels", type=Path, metavar="FOLDER", help="take Python packages only from here")
    add("--dry-run", action="store_true", help="show every change, and make none")
    options = parser.parse_args()
    machine = Machine()
    try:
        plan = plan_install(machine, options.config, options.wheels)
        (show if options.dry_run else carry_out)(plan, machine, partial(print, flush=True))
    except (InstallError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadRequest) else 1
    return 0


sys.exit(main())
