"""What kind of file system a path is on."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

OVERLAY_REMEDY = (
    "Switch the overlay off (`sudo raspi-config`, Performance Options, Overlay File System) "
    "and reboot"
)


@dataclass(frozen=True)
class Mount:
    kind: str
    read_only: bool

    @property
    def forgets(self) -> bool:
        """Whether what is written there is gone at the next boot."""
        return self.kind in ("overlay", "tmpfs")


def mount_of(path: Path, root: Path) -> Mount:
    found = Mount("unknown", read_only=False)
    try:
        table = (root / "proc/mounts").read_text(errors="replace")
    except OSError:
        return found
    depth = 0
    for line in table.splitlines():
        _, place, kind, options, *_ = line.split(" ")
        point = PurePosixPath(place.replace("\\040", " "))
        # Of two mounts on one point, the later hides the earlier.
        if PurePosixPath(path).is_relative_to(point) and len(point.parts) >= depth:
            found, depth = Mount(kind, "ro" in options.split(",")), len(point.parts)
    return found
