"""The whole exhibit on virtual time, booted from a settings file: press, wait, look."""

import json
from pathlib import Path
from textwrap import dedent

from hanoi_pi.app.virtual import VirtualExhibit
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.emulator.clock import VirtualClock


def settings_from(text="", emulated=True):
    return parse_settings(dedent(text).encode(), Path("hanoi-pi.toml"), emulated)


def art(view):
    lit = ["#" if any(view.rgb[n : n + 3]) else "." for n in range(0, len(view.rgb), 3)]
    return "\n".join("".join(lit[n : n + view.width]) for n in range(0, len(lit), view.width))


def picture(text):
    return dedent(text).strip()


class Rig(VirtualExhibit):
    def __init__(self, settings="", unix=None, stats_path=None):
        clock = VirtualClock() if unix is None else VirtualClock(unix)
        if isinstance(settings, str):
            settings = settings_from(settings)
        super().__init__(settings, clock, stats_path)
        self.events = []
        self.loop.announce = self.events.append
        self.wait(0)

    def press(self, *buttons, then=0.1):
        for button in buttons or ["start"]:
            self.tap(button)
            self.wait(then)

    def send(self, line):
        replies = []
        self.loop.submit(line, replies.append)
        self.wait(0)
        return replies.pop()

    @property
    def status(self):
        return json.loads(self.send("STATUS").removeprefix("OK "))

    @property
    def mode(self):
        return self.status["mode"]

    @property
    def faults(self):
        return [fault["code"] for fault in self.status["faults"]]

    def look(self):
        """What the chips show, decoded from the bytes on the bus."""
        return art(self.wires.view())

    def film(self):
        """A list that from now on gets the time and the view of every change on the panel."""
        frames = [(self.clock.now(), self.wires.view())]

        def capture():
            if (view := self.wires.view()) != frames[-1][1]:
                frames.append((self.clock.now(), view))

        self.loop.watch(capture)
        return frames

    def transfers(self):
        """A list that from now on gets every transfer on the bus."""
        heard, deliver = [], self.wires.cable.receive
        self.wires.cable.receive = lambda data: (heard.append(data), deliver(data))
        return heard
