"""Turns a reload or a staff command into what the loop must be told. It may be slow: files."""

from dataclasses import dataclass
from pathlib import Path

from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.source import Loaded, SettingsSource
from hanoi_pi.config.times import parse_moment
from hanoi_pi.control.remote import Setup
from hanoi_pi.exhibit.commands import Cause, Command, Reply, Verb, refusal
from hanoi_pi.exhibit.events import NewSettings
from hanoi_pi.hardware.clock import Clock
from hanoi_pi.hardware.settings import DisplaySettings


@dataclass(frozen=True)
class Update:
    loaded: Loaded
    event: NewSettings
    from_file: bool
    notes: tuple[str, ...] = ()


class Keeper:
    """Holds the settings in force. For one thread at a time."""

    def __init__(self, source: SettingsSource, loaded: Loaded | None = None) -> None:
        """Raises SettingsError, unless the source falls back."""
        self.source, self._version = source, 0
        self.loaded = self._adapted(loaded or source.load())

    def setup(self, stats_path: Path | None) -> Setup:
        loaded = self.loaded
        file = loaded.file.name if loaded.file else None
        return Setup(
            loaded.settings, stats_path, self._version, file, loaded.problems, loaded.changes
        )

    def real_panel(self, display: DisplaySettings) -> DisplaySettings | None:
        """A second display, which gets the same picture."""
        return None

    def reload(self) -> Update:
        before, loaded = self._take(self.source.load())
        # A broken file changes nothing, and so leaves a plain CLOSE or BRIGHTNESS in force.
        afresh = not loaded.error or loaded.settings != before.settings
        return Update(loaded, _event(before, loaded, afresh, afresh), from_file=True)

    def obey(self, command: Command, clock: Clock) -> Update | Reply:
        """Stores the change, or returns its refusal."""
        moment, hours = None, self.loaded.settings.hours
        if command.verb is Verb.CLOSE_UNTIL:
            try:
                moment = parse_moment(command.text, clock.unix(), hours.zone)
            except ValueError as error:
                return refusal(Cause.BAD_TIME, f"CLOSE UNTIL: {error}")
        changes = dict(command.changes)
        try:
            if command.verb in (Verb.SET, Verb.UNSET):
                before, loaded = self._take(self.source.change(changes))
            else:  # OPEN and AUTO come here to end a CLOSE UNTIL
                before, loaded = self._take(self.source.close_until(moment))
        except SettingsError as error:
            problems = tuple((problem.key, problem.message) for problem in error.problems)
            words = " ".join(": ".join(filter(None, problem)) for problem in problems)
            return refusal(Cause.BAD_VALUE, words, problems)
        notes = ("emulated",) if self.source.emulated else loaded.notes
        if moment and not (hours.trust_clock or clock.trusted()):
            notes += ("clock",)
        relit = "display.brightness" in changes or "ALL" in changes
        return Update(loaded, _event(before, loaded, relit, False), False, notes)

    def _adapted(self, loaded: Loaded) -> Loaded:
        return loaded

    def _take(self, loaded: Loaded) -> tuple[Loaded, Loaded]:
        before, self.loaded = self.loaded, self._adapted(loaded)
        self._version += 1
        return before, self.loaded


def _event(before: Loaded, loaded: Loaded, relit: bool, ends_override: bool) -> NewSettings:
    display = loaded.settings.display
    return NewSettings(
        loaded.settings.options,
        display.brightness if relit else None,
        display.size != before.settings.display.size,
        ends_override,
        loaded.closed_until,
    )
