"""The machine under examination, and what its service says of itself."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hanoi_pi.config.places import socket_candidates
from hanoi_pi.config.settings import Settings
from hanoi_pi.control.client import NotRunning, ask
from hanoi_pi.technician.doctor.access import Account
from hanoi_pi.technician.system import BUSY_STATES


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

    @property
    def model(self) -> str | None:
        lines = self.read("/proc/cpuinfo").splitlines()
        models = [line.partition(":")[2].strip() for line in lines if line.startswith("Model")]
        models.insert(0, self.read("/proc/device-tree/model"))
        return next((model for model in models if model.startswith("Raspberry Pi")), None)


def ask_status(settings: Settings) -> tuple[Mapping[str, Any] | None, Exception | None]:
    """A Pi's `status` and `silence`."""
    try:
        reply = ask(socket_candidates(settings.control.socket), "STATUS")
        return dict(json.loads(reply.removeprefix("OK "))), None
    except NotRunning:
        return None, None
    except (OSError, ValueError, TypeError) as error:
        return None, error
