"""Finds and reads the settings file."""

import os
from pathlib import Path

from hanoi_pi.config import places
from hanoi_pi.config.problems import Problem, SettingsError
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.config.settings import Settings

LARGEST_FILE_BYTES = 1_000_000


def find_settings() -> Path | None:
    """The installed file. One that Notepad has misnamed counts, so that the cause gets told."""
    for folder in places.SETTINGS_FOLDERS:
        path = folder / places.SETTINGS_NAME
        if os.path.exists(path) or os.path.exists(_misnamed(path)):  # noqa: PTH110 (never raises)
            return path
    return None


def load_settings(path: Path | None, emulated: bool = False) -> Settings:
    return Settings() if path is None else parse_settings(read_file(path), path, emulated)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
    except FileNotFoundError:
        cause = "no such file."
        if (twin := _misnamed(path)).exists():
            cause = (
                f"no such file, but there is {twin.name}: the editor added a hidden .txt ending. "
                f"Show file name extensions, and rename it to {path.name}."
            )
    except OSError as error:
        cause = f"cannot read it: {error.strerror}."
    else:
        if len(data) <= LARGEST_FILE_BYTES:
            return data
        cause = "it is larger than 1 MB, so it cannot be the settings file."
    raise SettingsError(str(path), [Problem(cause)])


def _misnamed(path: Path) -> Path:
    return path.with_name(path.name + ".txt")
