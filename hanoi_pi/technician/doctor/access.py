"""Whether the service's user may open a file, and who has it open already."""

import grp
import os
import pwd
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hanoi_pi.technician.system import DEVICE_GROUPS


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    groups: frozenset[int]

    def _allowed(self, path: Path, wanted: int) -> bool:
        facts = path.stat()
        shift = 6 if facts.st_uid == self.uid else 3 if facts.st_gid in self.groups else 0
        return self.uid == 0 or stat.S_IMODE(facts.st_mode) >> shift & wanted == wanted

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
            added = {group.gr_gid for group in grp.getgrall() if group.gr_name in DEVICE_GROUPS}
            return Account(name, user.pw_uid, frozenset(os.getgrouplist(name, user.pw_gid)) | added)
    try:
        own_name = pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        own_name = str(os.geteuid())
    return Account(own_name, os.geteuid(), frozenset([os.getegid(), *os.getgroups()]))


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
