"""What every check takes and gives: the Pi as the service's user meets it, and findings."""

import grp
import json
import os
import pwd
import stat
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from hanoi_pi.config.places import socket_candidates
from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.settings import Settings
from hanoi_pi.control.local_socket import NotRunning, ask
from hanoi_pi.hardware.pinout import board_model
from hanoi_pi.technician.system import BUSY_STATES, DEVICE_GROUPS, SERVICE_USER

INSTALL_AND_REBOOT = "Run `sudo hanoi-pi install`, then reboot."
INDENT = 25
TEXT_WIDTH = 100


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    groups: frozenset[int]
    ignores_modes: bool = False
    """Root does, but not in the service, which lacks CAP_DAC_OVERRIDE."""

    def _allowed(self, path: Path, wanted: int) -> bool:
        facts = path.stat()
        shift = 6 if facts.st_uid == self.uid else 3 if facts.st_gid in self.groups else 0
        return self.ignores_modes or stat.S_IMODE(facts.st_mode) >> shift & wanted == wanted

    def may(self, path: Path, wanted: int, root: Path) -> bool:
        """`wanted` is made of os.R_OK and os.W_OK. The folders on the way count too."""
        folders = [folder for folder in path.resolve().parents if root in folder.parents]
        try:
            reachable = all(self._allowed(folder, os.X_OK) for folder in reversed(folders))
            return reachable and self._allowed(path, wanted)
        except OSError:
            return False


def service_account(name: str | None) -> Account:
    """The unit's user, with the groups that the unit adds; without one, whoever is asking."""
    if name:
        with suppress(KeyError):
            user = pwd.getpwnam(name)
            added = (SERVICE_USER, *DEVICE_GROUPS)
            joined = [g.gr_gid for g in grp.getgrall() if g.gr_name in added or name in g.gr_mem]
            return Account(name, user.pw_uid, frozenset(joined))
    try:
        own_name = pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        own_name = str(os.geteuid())
    groups = frozenset([os.getegid(), *os.getgroups()])
    return Account(own_name, os.geteuid(), groups, ignores_modes=os.geteuid() == 0)


def holders(device: Path, root: Path) -> list[str]:
    """The processes that have it open. Only root sees those of other users."""
    target, found = device.resolve(), []
    for process in sorted(root.glob("proc/[0-9]*")):
        # Processes and their descriptors come and go while we look.
        with suppress(OSError):
            if any(_leads_to(link, target) for link in (process / "fd").iterdir()):
                name = (process / "comm").read_text(errors="replace").strip()
                found.append(f"{name} (process {process.name})")
    return found


def _leads_to(link: Path, target: Path) -> bool:
    try:
        return link.readlink() == target
    except OSError:
        return False


@dataclass(frozen=True)
class Pi:
    settings: Settings
    account: Account
    unit: Mapping[str, str]
    """systemd's properties; empty where the service is not installed."""
    status: Mapping[str, Any] | None = None
    """The answer to STATUS."""
    silence: Exception | None = None
    """Why an exhibit that seems to run gave no answer."""
    file: Path | None = None
    mistakes: SettingsError | None = None
    root: Path = Path("/")

    @property
    def running(self) -> bool:
        """Whether an exhibit has the devices, or is about to take them."""
        return bool(self.status or self.silence) or self.unit.get("ActiveState") in BUSY_STATES

    def path(self, path: str | Path) -> Path:
        return self.root / Path(path).absolute().relative_to("/")

    def read(self, path: str | Path) -> str:
        try:
            return self.path(path).read_text(errors="replace").strip("\0\n")
        except OSError:
            return ""

    def resolved(self, path: str | Path) -> Path:
        """Past any links, which is what the sandbox judges."""
        real = Path(os.path.realpath(self.path(path)))
        return "/" / real.relative_to(self.root) if real.is_relative_to(self.root) else real

    @property
    def model(self) -> str:
        return board_model(self.root)


def ask_status(settings: Settings) -> tuple[Mapping[str, Any] | None, Exception | None]:
    """A Pi's `status` and `silence`."""
    try:
        reply = ask(socket_candidates(settings.control.socket), "STATUS")
        if reply.startswith("ERR"):
            return None, ValueError(reply.removeprefix("ERR "))
        return dict(json.loads(reply.removeprefix("OK "))), None
    except NotRunning:
        return None, None
    except (OSError, ValueError, TypeError) as error:
        return None, error


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "note", "fault"]
    message: str
    remedy: str | None = None


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def note(check: str, message: str, remedy: str | None = None) -> Finding:
    """Worth knowing, or not checked; no fault."""
    return Finding(check, "note", message, remedy)


def fault(check: str, message: str, remedy: str) -> Finding:
    return Finding(check, "fault", message, remedy)


def count_faults(findings: Sequence[Finding]) -> int:
    return sum(finding.status == "fault" for finding in findings)


def as_json(findings: Sequence[Finding]) -> str:
    report = {"ok": not count_faults(findings), "checks": [asdict(each) for each in findings]}
    return json.dumps(report, indent=2)


def _wrapped(text: str) -> list[str]:
    width = TEXT_WIDTH - INDENT
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    ]


def as_text(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        mark = "FAULT" if finding.status == "fault" else finding.status
        body = _wrapped(finding.message)
        body += _wrapped(f"Remedy: {finding.remedy}") if finding.remedy else []
        lines.append(f"{mark:<7}{finding.check}".ljust(INDENT) + f"\n{' ' * INDENT}".join(body))
    faults = count_faults(findings)
    return "\n".join([*lines, "", f"{faults or 'No'} fault{'' if faults == 1 else 's'} found."])
