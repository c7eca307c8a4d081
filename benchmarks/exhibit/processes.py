"""Measurements of whole processes, in real time."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

from hanoi_pi.control.client import NotRunning, ask
from hanoi_pi.exhibit.playback import REST_SHARE
from hanoi_pi.scenes.timeline import FRAMES_A_SECOND

BASELINE = None
STILL = "show.attract = 'still'\n"
UNSET = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "NOTIFY_SOCKET")


class Subject:
    def __init__(self, process: subprocess.Popen[str], socket_path: Path | None) -> None:
        self.launched = time.monotonic()
        self._process, self._socket = process, socket_path

    def probe(self, name: str) -> list[float]:
        print(name, file=self._process.stdin, flush=True)
        return [float(word) for word in next(self._process.stdout or iter(())).split()]

    def send(self, line: str) -> None:
        while self._socket:
            try:
                ask([self._socket], line)
            except NotRunning:
                time.sleep(0.05)
            else:
                return


@contextmanager
def running(settings: str | None) -> Iterator[Subject]:
    """hanoi-pi with these settings, or the baseline; yields once it has settled."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "hanoi-pi.toml")
        config.write_text(settings or "")
        arguments = ["baseline"] if settings is None else ["run", "--config", str(config)]
        environment = {name: value for name, value in os.environ.items() if name not in UNSET}
        with subprocess.Popen(
            [sys.executable, "-m", "benchmarks.exhibit.subject", *arguments],
            env=environment | {"RUNTIME_DIRECTORY": folder, "STATE_DIRECTORY": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                subject = Subject(
                    process, None if settings is None else Path(folder, "control.sock")
                )
                time.sleep(1)
                subject.send("STATUS")
                yield subject
            finally:
                process.terminate()


def latencies(settings: str | None, presses: int) -> list[float]:
    random, taken = Random(0), []
    with running(settings) as subject:
        for _ in range(presses):
            taken += subject.probe("press")
            subject.send("STOP")
            time.sleep(random.uniform(0.1, 0.2))
    return taken


def lateness(seconds: int) -> list[float]:
    """How long after it was due each frame of a moving disc was on the bus, in order.

    Frames are due 60 times a second through each flight, counted from the show's first frame.
    """
    with running(f"{STILL}puzzle.discs = 14\nshow.max_seconds = 86400") as subject:
        asked = time.monotonic()
        subject.send("START")
        time.sleep(seconds + 0.5)
        frames = subject.probe("frames")
    a_flight = round((1 - REST_SHARE) * FRAMES_A_SECOND)
    offsets = [REST_SHARE + frame / FRAMES_A_SECOND for frame in range(a_flight)]
    # The show began after `asked`, so this errs on the late side.
    dues = [asked + move + offset for move in range(seconds) for offset in offsets]
    return [frames[bisect_left(frames, due)] - due for due in dues]


def cpu_share(settings: str | None, seconds: float, command: str = "STATUS") -> float:
    with running(settings) as subject:
        subject.send(command)
        time.sleep(1)
        (before,) = subject.probe("cpu")
        time.sleep(seconds)
        return (subject.probe("cpu")[0] - before) / seconds


def start_seconds(contenders: list[str | None], rounds: int) -> list[float]:
    """They take turns. The median leaves out the first round's compiling of bytecode."""

    def once(settings: str | None) -> float:
        with running(settings) as subject:
            while not (first := subject.probe("first")):
                time.sleep(0.1)
            return first[0] - subject.launched

    taken = [[once(settings) for settings in contenders] for _ in range(rounds)]
    return [median(column) for column in zip(*taken, strict=True)]


def resident_mib(settings: str | None, page: bool = False) -> float:
    """After a whole show and, with the page on, a visit to each of its kinds of route."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with running(f"web.listen = '{address}'\n{settings}" if page else settings) as subject:
        subject.send("START 2")
        time.sleep(5)
        for route in ("", "metrics", "api/status") * page:
            build_opener(ProxyHandler({})).open(f"http://{address}/{route}").close()
        return subject.probe("resident")[0]
