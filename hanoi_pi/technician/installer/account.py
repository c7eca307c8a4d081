"""The service's user, and the files that must be open to it."""

import os
import secrets
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from hanoi_pi.config.places import SERVICE_STATE
from hanoi_pi.technician.installer.files import write
from hanoi_pi.technician.installer.machine import TOKEN, Machine
from hanoi_pi.technician.installer.needs import Needs
from hanoi_pi.technician.installer.plan import Step
from hanoi_pi.technician.system import DEVICE_GROUPS, SERVICE_USER


def _user_steps(machine: Machine) -> list[Step]:
    memberships = machine.answer("id", "--name", "--groups", SERVICE_USER)
    groups = [SERVICE_USER, *DEVICE_GROUPS]
    if memberships and set(groups) <= set(memberships.split()):
        return []

    def create(_: ExitStack) -> None:
        for group in groups:
            machine.run("groupadd", "--system", "--force", group)
        if not memberships:
            home = ("--home-dir", str(SERVICE_STATE), "--no-create-home")
            identity = ("--system", "--gid", SERVICE_USER, "--shell", "/usr/sbin/nologin")
            machine.run("useradd", *identity, *home, SERVICE_USER)
        machine.run("usermod", "--append", "--groups", ",".join(groups), SERVICE_USER)

    subject = f"Put the user {SERVICE_USER}" if memberships else f"Create the user {SERVICE_USER},"
    return [Step(f"{subject} in the groups {', '.join(DEVICE_GROUPS)}", create)]


def _make_token(machine: Machine, path: Path, _: ExitStack) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o640)
    write(path, f"{secrets.token_urlsafe(24)}\n".encode())
    machine.hand_to_service(path, owner="root")


def _make_folder(machine: Machine, path: Path, _: ExitStack) -> None:
    path.mkdir(parents=True)
    machine.hand_to_service(path, owner=SERVICE_USER)


def account_steps(machine: Machine, needs: Needs) -> list[Step]:
    """None of these is undone: they do no harm, and the next try needs them."""
    steps = _user_steps(machine)
    token = machine.path(needs.token_file or TOKEN)
    if not os.path.lexists(token):
        summary = f"Write a random token for the staff page to {token}"
        steps.append(Step(summary, partial(_make_token, machine, token)))
    for folder in map(machine.path, needs.writable_folders):
        if not folder.exists():
            summary = f"Create {folder} for the user {SERVICE_USER}"
            steps.append(Step(summary, partial(_make_folder, machine, folder)))
    return steps
