"""`hanoi-pi` as a real process."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import pytest

from hanoi_pi.control.local_socket import ask
from hanoi_pi.emulator.panels import Panel
from tests.support.rig import art, settings_from

PATIENCE_SECONDS = 60
FAKE_PI = Path(__file__).with_name("fake_pi.py")

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, ptys or Unix sockets")


def hanoi_pi(*arguments, **options):
    command = [sys.executable, "-m", "hanoi_pi", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )


def eventually(condition):
    """Waits for another process or thread, and returns the first true value."""
    gives_up = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < gives_up, "it never happened"
        time.sleep(0.01)
    return value


class Running:
    """`hanoi-pi run` on a fake SPI bus and mock pins, under a stand-in for systemd."""

    def __init__(self, settings="", *flags, spi_absent=False, env=None):
        # Not pytest's tmp_path, which may be too long for a socket's address.
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self.config = self.folder / "hanoi-pi.toml"
        self.socket = self.folder / "control.sock"
        self.spi_absent = self.folder / "spi-absent"
        self.config.write_text(dedent(settings), encoding="utf-8")
        if spi_absent:
            self.spi_absent.touch()
        self._systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._systemd.bind(str(self.folder / "notify"))
        self._systemd.setblocking(False)
        self._notified = []
        self.env = os.environ | {
            "SPI_LOG": str(self.folder / "spi"),
            "SPI_ABSENT": str(self.spi_absent),
            "NOTIFY_SOCKET": str(self.folder / "notify"),
            "RUNTIME_DIRECTORY": str(self.folder),
            "STATE_DIRECTORY": str(self.folder),
            **(env or {}),
        }
        self._flags = flags
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            with self.process:
                self.process.kill()
        self._systemd.close()
        self._folder.cleanup()

    def start(self, *more_flags):
        self.launch(*more_flags)
        eventually(lambda: "READY=1" in self.notified or self.process.poll() is not None)
        assert self.process.poll() is None, self.log

    def launch(self, *more_flags):
        self.notified.clear()
        command = [sys.executable, FAKE_PI, "run", "--config", self.config, *self._flags]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*command, *more_flags], stdin=subprocess.PIPE, stderr=log, env=self.env, bufsize=0
            )

    def end(self, signal_number):
        self.process.send_signal(signal_number)
        return self.exit_status()

    def exit_status(self):
        with self.process:
            return self.process.wait(PATIENCE_SECONDS)

    @property
    def notified(self):
        with suppress(BlockingIOError):
            while True:
                self._notified.append(self._systemd.recv(65536).decode())
        return self._notified

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def send(self, line):
        return ask([self.socket], line)

    @property
    def status(self):
        return json.loads(self.send("STATUS").removeprefix("OK "))

    @property
    def faults(self):
        return [fault["code"] for fault in self.status["faults"]]

    def drive(self, pin, level):
        self.process.stdin.write(f"{pin} {level}\n".encode())

    def press(self, pin=17, button="start"):
        for level in (0, 1):
            self.drive(pin, level)
            eventually(lambda level=level: self.status["buttons"][button] != level)

    def transfers(self):
        """The bus speed and the bytes of every SPI transfer so far."""
        log = self.folder / "spi"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [(int(line.split()[0]), bytes.fromhex(line.split()[1])) for line in lines]

    def look(self, settings=""):
        """What a panel, as these settings describe it, shows after all those transfers."""
        panel = Panel(settings_from(settings).display)
        for _, transfer in self.transfers():
            panel.receive(transfer)
        return art(panel.view())
