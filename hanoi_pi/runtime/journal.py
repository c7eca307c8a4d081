"""Why did nothing happen? The latest presses, commands and faults, each with its outcome."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import replace

from hanoi_pi.config.problems import excerpt
from hanoi_pi.control.remote import Entry, Setup
from hanoi_pi.exhibit.commands import Cause, Reply
from hanoi_pi.exhibit.events import Noise, Press
from hanoi_pi.exhibit.faults import Fault
from hanoi_pi.exhibit.state import Mode, Play, State
from hanoi_pi.hardware.clock import Clock
from hanoi_pi.hardware.pin_settings import START_BUTTON
from hanoi_pi.puzzle import PEG_NAMES

LENGTH = 50
WHY_IGNORED = {
    Cause.SHOW_RUNNING: "a show is running",
    Cause.FINALE: "the count is being shown",
    Cause.CLOSED: "the exhibit is closed, and hours.wake is off",
    Cause.CLOSED_UNTIL: "staff have closed the exhibit",
}
WHAT_FOLLOWED = {
    Mode.SHOW: "a show begins",
    Mode.FINALE: "the game is won",
    Mode.TEST: "the button works",
}

log = logging.getLogger("hanoi_pi")


class Journal:
    """Safe on any thread. `--verbose` logs each entry."""

    def __init__(self, clock: Clock) -> None:
        self.entries: tuple[Entry, ...] = ()
        self._clock, self._lock = clock, threading.Lock()

    def press(self, press: Press, reply: Reply, state: State) -> None:
        button = START_BUTTON if press.peg is None else PEG_NAMES[press.peg]
        if reply.cause in WHY_IGNORED:
            text = f"{button} ignored: {WHY_IGNORED[reply.cause]}"
        elif reply.cause:
            text = f"{button} refused: {reply.removeprefix('ERR ')}"
        elif not isinstance(play := state.activity, Play):
            text = f"{button}: {WHAT_FOLLOWED.get(state.mode, state.mode)}"
        elif play.refused:
            text = f"{button}: a game begins, but that peg has no disc to lift"
        else:
            verb = "dropped" if play.lifted_from is None else "lifted"
            text = f"{button}: disc {play.towers[play.last_peg][-1]} {verb}"
        self._add(Entry("press", button, "button", reply.cause or state.mode, text))

    def noise(self, noise: Noise) -> None:
        milliseconds = round(noise.seconds * 1000, 1)
        text = f"{noise.button}: {milliseconds:g} ms pulse dropped"
        self._add(Entry("noise", noise.button, "button", "dropped", text, milliseconds))

    def command(self, line: str, source: str, reply: Reply, state: State) -> None:
        # A line that is no command may be anything, a token included, so it is not repeated.
        line = "?" if reply.cause is Cause.BAD_COMMAND else excerpt(" ".join(line.split()))
        text = f"{line} ({source}): {reply}"
        self._add(Entry("command", line, source, reply.cause or state.mode, text))

    def faults(self, before: Sequence[Fault], after: Sequence[Fault]) -> None:
        for code in sorted({fault.code for fault in before} - {fault.code for fault in after}):
            self._add(Entry("fault", code, "exhibit", "ended", f"The {code} fault is over."))
        for fault in after:
            if fault not in before:
                self._add(Entry("fault", fault.code, "exhibit", "began", fault.message))

    def settings(self, setup: Setup) -> None:
        name, outcome = setup.file or "the defaults", "refused" if setup.mistakes else "applied"
        self._add(Entry("settings", name, "file", outcome, f"Settings {outcome}: {name}"))

    def _add(self, entry: Entry) -> None:
        if entry.kind != "fault":  # those are logged anyway
            log.debug("%s", entry.text)
        with self._lock:
            kept, last = self.entries, self.entries[-1] if self.entries else None
            entry = replace(entry, number=last.number + 1 if last else 1, at=self._clock.unix())
            if last and _is_burst(last, entry):
                kept, entry = kept[:-1], replace(entry, count=last.count + 1)
            self.entries = (*kept, entry)[-LENGTH:]


def _is_burst(last: Entry, entry: Entry) -> bool:
    """Interference, or a dragged slider, must not push everything else out."""
    if last.kind == entry.kind == "noise":
        return last.subject == entry.subject
    return all(each.subject.upper().startswith("BRIGHTNESS") for each in (last, entry))
