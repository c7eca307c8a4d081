"""What install.sh runs, and what one installer hands over to in the release that it has built."""

import argparse
import signal
import sys
from functools import partial
from pathlib import Path

from hanoi_pi.technician.installer.install import plan_install
from hanoi_pi.technician.installer.machine import BadRequest, InstallError, Machine
from hanoi_pi.technician.installer.plan import carry_out, run_steps, show


def main(arguments: list[str], machine: Machine, release: Path) -> int:
    parser = argparse.ArgumentParser(
        prog="sudo ./install.sh", description="Install the exhibit as a service, or upgrade it."
    )
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="settings to copy to the boot partition")
    add("--wheels", type=Path, metavar="FOLDER", help="take plug-ins and packages only from here")
    add("--dry-run", action="store_true", help="show the changes, and make none")
    add("--go-on-from", type=int, help=argparse.SUPPRESS)
    options, say = parser.parse_args(arguments), partial(print, flush=True)
    try:
        if options.go_on_from:
            from hanoi_pi.technician.installer.switch import plan_switch

            plan = plan_switch(machine, release, options.config, options.wheels)
            run_steps(plan, say, options.go_on_from)
        else:
            plan = plan_install(machine, options.config, options.wheels)
            (show if options.dry_run else carry_out)(plan, machine, say)
    except (InstallError, OSError, KeyboardInterrupt) as error:
        print(f"Error: {str(error) or 'Interrupted.'}", file=sys.stderr)
        return 2 if isinstance(error, BadRequest) else 1
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main(sys.argv[1:], Machine(), Path(sys.prefix)))
