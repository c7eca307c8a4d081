"""`hanoi_pi.testing.Rig`, with the wires, the clock and the loop laid open for our own tests."""

from pathlib import Path
from textwrap import dedent

from hanoi_pi import testing
from hanoi_pi.app.virtual import VirtualExhibit
from hanoi_pi.config.reading import parse_settings


def settings_from(text="", emulated=True):
    return parse_settings(dedent(text).encode(), Path("hanoi-pi.toml"), emulated)


def art(view):
    lit = ["#" if any(view.rgb[n : n + 3]) else "." for n in range(0, len(view.rgb), 3)]
    return "\n".join("".join(lit[n : n + view.width]) for n in range(0, len(lit), view.width))


def picture(text):
    return dedent(text).strip()


class Rig(testing.Rig):
    """`settings` may be a Settings too. With the folder `state`, it stores what a Pi would."""

    def __init__(self, settings="", unix=None, stats_path=None, state=None):
        self._unix, self._stats_path, self._state = unix, stats_path, state
        self._built = None if isinstance(settings, str | Path) else settings
        super().__init__("" if self._built else settings)

    def __getattr__(self, name):
        return getattr(self._exhibit, name)

    def _assemble(self):
        if self._unix is not None:
            self._clock.wall_offset, self._unix = self._unix, None
        if self._state:
            config, text = self._source.config, self._source.text
            self._source = type(self._source)(config, text=text, state=self._state)
        return VirtualExhibit(self._built or self._source, self._clock, self._stats_path)

    def stage(self, line):
        return self._ask(line, "stage")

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
