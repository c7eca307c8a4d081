"""Checks of the service, and of what it reports."""

import os
import re
from collections.abc import Iterator

from hanoi_pi.config.places import SERVICE_RUNTIME, SERVICE_STATE, SETTINGS_FOLDERS
from hanoi_pi.technician.doctor.examination import Finding, Pi, fault, note, ok
from hanoi_pi.technician.installer.machine import DROP_IN
from hanoi_pi.technician.installer.needs import drop_in
from hanoi_pi.technician.system import BUSY_STATES

READ_THE_LOG = "`journalctl -u hanoi-pi -n 50` says why."
# The unit's ProtectHome= and PrivateTmp= hide these.
HIDDEN_FOLDERS = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")
WRITTEN_KEYS = ("stats.path", "control.socket")


def check_settings(pi: Pi) -> Iterator[Finding]:
    if pi.mistakes:
        remedy = "Mend the file, then run `sudo systemctl reload hanoi-pi`."
        yield fault("settings", str(pi.mistakes), remedy)
    else:
        yield ok("settings", f"{pi.file} is valid." if pi.file else "No file: the defaults apply.")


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
    wanted, present = (drop_in(pi.settings) or b"").decode(), pi.read(DROP_IN).splitlines()
    if lacking := [line for line in re.findall(r"(?m)^\w.*", wanted) if line not in present]:
        message = f"These settings need what its sandbox lacks: {', '.join(lacking)}."
        yield fault("service", message, "Run `sudo hanoi-pi install`.")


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
        cause = f": {pi.silence}" if str(pi.silence or "") else ""
        yield fault("exhibit", f"It does not answer on its socket{cause}.", remedy)


def check_named_files(pi: Pi) -> Iterator[Finding]:
    """What works by hand, with sudo, may be out of the service's reach."""
    if not pi.unit:
        return
    files, user = pi.settings.named_files, pi.account
    if pi.file and pi.file.parent in SETTINGS_FOLDERS:
        files["the settings"] = pi.file
    for key, path in files.items():
        real = pi.resolved(path)
        if any(real.is_relative_to(folder) for folder in HIDDEN_FOLDERS):
            place = SERVICE_STATE if key in WRITTEN_KEYS else "/etc/hanoi-pi"
            yield fault("files", f"The service cannot see {real}.", f"Move {key} to {place}.")
        elif key not in WRITTEN_KEYS:
            if not user.may(pi.path(path), os.R_OK, pi.root):
                remedy = f"Run `sudo chgrp hanoi-pi {path}` and `sudo chmod 640 {path}`."
                yield fault("files", f"The user {user.name} cannot read {path} ({key}).", remedy)
        elif path.parent != SERVICE_RUNTIME:  # systemd makes that one at each start
            written = [path.parent, *([path] if os.path.isfile(pi.path(path)) else [])]  # noqa: PTH113
            if shut := [each for each in written if not user.may(pi.path(each), os.W_OK, pi.root)]:
                remedy = f"Give {key} a new folder of its own, and run `sudo hanoi-pi install`."
                yield fault("files", f"The user {user.name} cannot write to {shut[0]}.", remedy)
