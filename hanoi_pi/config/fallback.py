"""The last good settings, kept so that a bad edit never darkens the exhibit."""

from contextlib import suppress
from pathlib import Path

from hanoi_pi.config import places
from hanoi_pi.config.files import read_file
from hanoi_pi.config.problems import Problem, SettingsError
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.config.settings import Settings
from hanoi_pi.config.writing import replace_file
from hanoi_pi.exhibit.faults import Fault, FaultCode

LAST_GOOD_NAME = "last-good.toml"
LONGEST_CAUSE = 1000


def load_and_keep(path: Path | None, expect_file: bool) -> Settings:
    """Loads the settings and, if they are good and the disk allows, keeps a copy.

    With `expect_file`, having no file where there once was one is a mistake.
    """
    copy = _copy_path()
    if path is None:
        with suppress(OSError):
            if expect_file and copy.exists():
                raise SettingsError(places.SETTINGS_NAME, [Problem("the file has gone.")])
        return Settings()
    data = read_file(path)
    settings = parse_settings(data, path)
    with suppress(OSError):
        if not copy.exists() or copy.read_bytes() != data:
            copy.parent.mkdir(parents=True, exist_ok=True)
            replace_file(copy, data)
    return settings


def last_good(path: Path | None) -> Settings | None:
    try:
        # Read as if it stood where the original does, for the sake of relative paths.
        return parse_settings(read_file(_copy_path()), path or _copy_path())
    except SettingsError:
        return None


def fall_back(path: Path | None, error: SettingsError) -> tuple[Settings, Fault]:
    if settings := last_good(path):
        return settings, settings_fault(error)
    return Settings(), settings_fault(error, "the default settings")


def settings_fault(error: SettingsError, in_use: str = "the last good settings") -> Fault:
    cause = " ".join(str(error).split())[:LONGEST_CAUSE]
    return Fault(
        FaultCode.SETTINGS,
        f"The settings are broken (E1), so the exhibit runs on {in_use}. {cause}",
        "Correct the file (`hanoi-pi check` lists every mistake), then restart the Pi or run "
        "`sudo systemctl reload hanoi-pi`.",
    )


def _copy_path() -> Path:
    return places.state_folder() / LAST_GOOD_NAME
