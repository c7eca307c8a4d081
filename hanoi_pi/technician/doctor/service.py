"""Checks of the service, and of what it reports."""

import os
from collections.abc import Iterator
from pathlib import Path

from hanoi_pi.technician.doctor.findings import Finding, fault, note, ok
from hanoi_pi.technician.doctor.pi import Pi
from hanoi_pi.technician.system import BUSY_STATES

READ_THE_LOG = "`journalctl -u hanoi-pi -n 50` says why."
# The unit's ProtectHome= and PrivateTmp= hide these.
HIDDEN_FOLDERS = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")


def check_unit(pi: Pi) -> Iterator[Finding]:
    unit = pi.unit
    if not unit:
        if pi.model:
            yield fault("service", "It is not installed.", "In the clone, run `sudo ./install.sh`.")
        return
    state, restarts = unit.get("ActiveState"), unit.get("NRestarts", "0")
    if state == "activating":
        yield fault("service", "It is starting, or failing to.", f"If this lasts, {READ_THE_LOG}")
    elif state not in BUSY_STATES:
        remedy = f"Run `sudo systemctl start hanoi-pi`. If it stops again, {READ_THE_LOG}"
        yield fault("service", f"It is not running ({state}).", remedy)
    elif restarts != "0":
        yield note("service", f"It is running. Restarts after a failure: {restarts}.", READ_THE_LOG)
    else:
        yield ok("service", "It is running.")
    if unit.get("UnitFileState") != "enabled":
        remedy = "Run `sudo systemctl enable hanoi-pi`."
        yield fault("service", "It will not start at the next boot.", remedy)


def check_exhibit(pi: Pi) -> Iterator[Finding]:
    if pi.status:
        yield ok("exhibit", f"It answers, and is in the mode {pi.status['mode']}.")
        for reported in pi.status["faults"]:
            message = f"{reported['code']}: {reported['message']}"
            yield fault("exhibit", message, reported["remedy"])
    elif isinstance(pi.silence, PermissionError):
        message = "You may not open its socket, so its own faults are unknown."
        yield fault("exhibit", message, "Run `sudo hanoi-pi doctor`.")
    elif pi.silence or pi.unit.get("ActiveState") == "active":
        remedy = f"Run `sudo systemctl restart hanoi-pi`. If it stays silent, {READ_THE_LOG}"
        yield fault("exhibit", "It does not answer on its socket.", remedy)


def check_named_files(pi: Pi) -> Iterator[Finding]:
    """What works by hand, with sudo, may be out of the service's reach."""
    if not pi.unit:
        return
    settings, user = pi.settings, pi.account
    to_read: dict[str, Path | None] = {
        "web.token_file": settings.web.token_file,
        "show.title_font": settings.show.title_font,
    }
    to_write = {"stats.path": settings.stats.path, "control.socket": settings.control.socket}
    for key, path in (to_read | to_write).items():
        if path is None:
            continue
        if any(path.is_relative_to(folder) for folder in HIDDEN_FOLDERS):
            place = "/etc/hanoi-pi" if key in to_read else "/var/lib/hanoi-pi"
            yield fault("files", f"The service cannot see {path}.", f"Move {key} to {place}.")
        elif key in to_read and not user.may(pi.path(path), os.R_OK, pi.root):
            remedy = f"Run `sudo chgrp hanoi-pi {path}` and `sudo chmod 640 {path}`."
            yield fault("files", f"The user {user.name} cannot read {path} ({key}).", remedy)
        elif key in to_write and not user.may(pi.path(path.parent), os.W_OK, pi.root):
            remedy = f"Give {key} a new folder of its own, and run `sudo hanoi-pi install`."
            yield fault("files", f"The user {user.name} cannot write in {path.parent}.", remedy)
