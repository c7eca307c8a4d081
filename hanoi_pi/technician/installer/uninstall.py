"""The plan of an uninstall."""

import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from hanoi_pi.config.places import SERVICE_STATE
from hanoi_pi.hardware.interfaces import Needs
from hanoi_pi.technician.installer.machine import (
    COMMAND,
    DROP_IN,
    JOURNAL_FILE,
    PREFIX,
    TOKEN,
    UDEV_RULES,
    UNIT_FILE,
    WATCHDOG_FILE,
    Machine,
)
from hanoi_pi.technician.installer.needs import firmware_steps
from hanoi_pi.technician.installer.plan import Plan, Step
from hanoi_pi.technician.system import SERVICE_USER, UNIT


def _remove(path: Path, undo: ExitStack) -> None:
    # Half an uninstall is finished by running it again, not undone.
    undo.pop_all()
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def plan_uninstall(machine: Machine, config: Path | None) -> Plan:
    unit, extra, command, prefix = map(machine.path, (UNIT_FILE, DROP_IN, COMMAND, PREFIX))
    steps = []
    if unit.exists():
        disable = ("systemctl", "disable", "--now", UNIT)
        steps.append(Step(f"Stop and disable {UNIT}", lambda _: machine.run(*disable)))
    steps += firmware_steps(machine, Needs())
    # The drop-in's folder stays only if the owner has changes of their own in it.
    shared = set(extra.parent.glob("*")) - {extra}
    beside = map(machine.path, (UDEV_RULES, WATCHDOG_FILE, JOURNAL_FILE))
    ours = [path for path in (extra if shared else extra.parent, unit, *beside) if path.exists()]
    if command.is_symlink() and command.readlink().is_relative_to(prefix):
        ours.append(command)
    if prefix.exists():
        ours.append(prefix)
    steps += [Step(f"Remove {path}", partial(_remove, path)) for path in ours]
    if not steps:
        return Plan([], lambda: ["hanoi-pi is not installed here: there is nothing to remove."])
    steps.append(Step("Tell systemd", lambda _: machine.run("systemctl", "daemon-reload")))
    kept = [config or machine.settings_file(), machine.path(SERVICE_STATE), machine.path(TOKEN)]
    closing = [
        "The exhibit is uninstalled. Kept for the next install:",
        *(f"  {path}" for path in kept if path.exists()),
        f"  the user {SERVICE_USER}, who owns the statistics, and the apt packages",
    ]
    return Plan(steps, lambda: closing)
