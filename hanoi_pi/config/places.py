"""Where the settings, the socket and the data live."""

import os
from pathlib import Path

SETTINGS_NAME = "hanoi-pi.toml"
SETTINGS_FOLDERS = (Path("/boot/firmware"), Path("/boot"), Path("/etc/hanoi-pi"))
SERVICE_RUNTIME = Path("/run/hanoi-pi")
SERVICE_STATE = Path("/var/lib/hanoi-pi")
SOCKET_NAME = "control.sock"
STATS_NAME = "stats.sqlite3"


def _from_environment(name: str) -> Path | None:
    # systemd joins several directories with colons.
    first = os.environ.get(name, "").split(os.pathsep)[0]
    return Path(first) if first else None


def state_folder() -> Path:
    if folder := _from_environment("STATE_DIRECTORY"):
        return folder
    base = _from_environment("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return base / "hanoi-pi"


def state_in_use() -> Path:
    """For a command that looks on: the service's folder where there is one, else the user's."""
    if not _from_environment("STATE_DIRECTORY") and os.path.isdir(SERVICE_STATE):  # noqa: PTH112
        return SERVICE_STATE
    return state_folder()


def runtime_folder() -> Path:
    if folder := _from_environment("RUNTIME_DIRECTORY"):
        return folder
    base = _from_environment("XDG_RUNTIME_DIR")
    return base / "hanoi-pi" if base else state_folder()


def named_in(file: Path, name: Path) -> Path:
    """Where a path in a settings file leads. Under sudo, `~` must still mean the service's home."""
    folder = file.absolute().parent
    if name.parts[:1] == ("~",) and folder in SETTINGS_FOLDERS:
        return SERVICE_STATE.joinpath(*name.parts[1:])
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path's can raise)


def socket_candidates(configured: Path | None) -> list[Path]:
    """Where a client looks: the service's socket, then the user's."""
    if configured:
        return [configured]
    return [SERVICE_RUNTIME / SOCKET_NAME, runtime_folder() / SOCKET_NAME]


def stats_candidates(configured: Path | None) -> list[Path]:
    """Where a reader looks: the service's database, then the user's."""
    if configured:
        return [configured]
    return [SERVICE_STATE / STATS_NAME, state_folder() / STATS_NAME]
