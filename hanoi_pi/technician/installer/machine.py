"""The machine that is being changed: its files and its commands."""

import grp
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from hanoi_pi.config.places import SETTINGS_FOLDERS, SETTINGS_NAME
from hanoi_pi.technician.system import SERVICE_USER, UNIT

PREFIX = Path("/opt/hanoi-pi")
RELEASES = PREFIX / "releases"
CURRENT = PREFIX / "current"
COMMAND = Path("/usr/local/bin/hanoi-pi")
UNIT_FILE = Path("/etc/systemd/system") / UNIT
DROP_IN = UNIT_FILE.with_name(f"{UNIT}.d") / "10-install.conf"
UDEV_RULES = Path("/etc/udev/rules.d/99-hanoi-pi.rules")
# Numbered so that Pi OS's own watchdog and raspi-config's choice for the journal outrank ours.
WATCHDOG_FILE = Path("/etc/systemd/system.conf.d/30-hanoi-pi.conf")
JOURNAL_FILE = Path("/etc/systemd/journald.conf.d/50-hanoi-pi.conf")
TOKEN = Path("/etc/hanoi-pi/token")
# Only this Python sees the packages that apt installs.
SYSTEM_PYTHON = "/usr/bin/python3"
OUTPUT_LINES_SHOWN = 15


class InstallError(Exception):
    """The message names the cause and the remedy."""


class BadRequest(InstallError):
    """The options or the settings are at fault, not the machine."""


@dataclass
class Machine:
    root: Path = Path("/")

    def path(self, absolute: Path) -> Path:
        return self.root / absolute.relative_to("/")

    def boot_folder(self) -> Path | None:
        """Bookworm leaves a dummy config.txt in /boot, so the order matters."""
        folders = map(self.path, SETTINGS_FOLDERS)
        return next((folder for folder in folders if (folder / "config.txt").is_file()), None)

    def settings_file(self) -> Path:
        """The one that the service will read, else where it belongs."""
        files = [self.path(folder) / SETTINGS_NAME for folder in SETTINGS_FOLDERS]
        boot = self.boot_folder()
        return next(filter(Path.exists, files), boot / SETTINGS_NAME if boot else files[-1])

    def execute(self, command: list[str], user: str | None) -> tuple[int, str]:
        """The exit status, and everything printed."""
        if user:
            command = ["runuser", "--user", user, "--", *command]
        # A PYTHONPATH, such as install.sh's own, would stand in for the version under test.
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        environment["PATH"] = f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"
        environment["DEBIAN_FRONTEND"] = "noninteractive"
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                cwd="/",
                check=False,
            )
        except OSError as error:
            return 127, str(error)
        return done.returncode, done.stdout.decode(errors="replace")

    def hand_over(self, command: list[str]) -> tuple[int, str]:
        """Runs another installer, which prints its own steps. The exit status, and its error."""
        # In a session of its own, it hears of Ctrl-C once, from us, and is left to undo its work.
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, errors="replace", start_new_session=True
        ) as child:
            try:
                _, error = child.communicate()
            except KeyboardInterrupt:
                child.terminate()
                _, error = child.communicate()
        return child.returncode, error

    def answer(self, *command: str | Path) -> str | None:
        """What a command prints, or None if it fails."""
        status, output = self.execute([str(word) for word in command], None)
        return None if status else output

    def succeeds(self, *command: str | Path) -> bool:
        return self.answer(*command) is not None

    def run(self, *command: str | Path, user: str | None = None, remedy: str = "") -> None:
        words = [str(word) for word in command]
        status, output = self.execute(words, user)
        if status:
            shown = [f"    {line}" for line in output.splitlines()[-OUTPUT_LINES_SHOWN:]]
            raise InstallError(
                "\n".join([f"`{shlex.join(words)}` failed:", *shown, remedy]).strip()
            )

    def hand_to_service(self, path: Path, *, owner: str) -> None:
        shutil.chown(path, owner, SERVICE_USER)

    def is_in_service_group(self, path: Path) -> bool:
        return path.stat().st_gid == grp.getgrnam(SERVICE_USER).gr_gid

    def installed(self, path: Path) -> Path:
        """The name that the service knows a file by."""
        return Path("/") / path.relative_to(self.root)
