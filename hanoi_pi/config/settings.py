"""The whole settings file. Docstrings become the settings reference."""

from dataclasses import dataclass, field
from pathlib import Path

from hanoi_pi.config.address import Address
from hanoi_pi.exhibit.hours import HoursSettings
from hanoi_pi.exhibit.options import Options, PlaySettings, PuzzleSettings, ShowSettings
from hanoi_pi.hardware.pin_settings import ButtonSettings, BuzzerSettings, LampSettings
from hanoi_pi.hardware.settings import (
    Baud,
    BlockOrientation,
    ColorOrder,
    DisplaySettings,
    Rotation,
    SerialPort,
    Tiles,
)


@dataclass(frozen=True)
class ControlSettings:
    """Where control commands come from."""

    socket: Path | None = None
    """The local socket. Default: `control.sock` in `$RUNTIME_DIRECTORY`, else in the user's own
    directory."""
    serial_port: SerialPort | None = None
    """A line for show control: a path or any pyserial URL. Default: none."""
    baud: Baud = 9600
    """That line's speed."""


@dataclass(frozen=True)
class WebSettings:
    """The staff page."""

    listen: Address | None = None
    """Where to serve it, such as `"127.0.0.1:8080"`. Default: off."""
    token_file: Path | None = None
    """A file that holds the token for the controls; needed beyond loopback. Keep it off the boot
    partition, which anyone can read."""
    hostnames: tuple[str, ...] = ()
    """DNS names by which the page is reached, besides addresses and the Pi's own name."""


@dataclass(frozen=True)
class StatsSettings:
    """Visitor figures."""

    path: Path | None = None
    """The database. Default: `stats.sqlite3` in `$STATE_DIRECTORY`, else in the user's own
    directory."""


@dataclass(frozen=True)
class EmulatorSettings:
    """How the emulated panel is really wired, where that differs from `[display]`. `run` ignores
    this section."""

    rotate: Rotation | None = None
    """Default: as in `[display]`."""
    mirror: bool | None = None
    """Default: as in `[display]`."""
    serpentine: bool | None = None
    """Default: as in `[display]`."""
    block_orientation: BlockOrientation | None = None
    """Default: as in `[display]`."""
    reverse_order: bool | None = None
    """Default: as in `[display]`."""
    tiles: Tiles | None = None
    """Default: as in `[display]`."""
    color_order: ColorOrder | None = None
    """Default: as in `[display]`."""


@dataclass(frozen=True)
class Settings:
    puzzle: PuzzleSettings = field(default_factory=PuzzleSettings)
    show: ShowSettings = field(default_factory=ShowSettings)
    play: PlaySettings = field(default_factory=PlaySettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    buttons: ButtonSettings = field(default_factory=ButtonSettings)
    lamp: LampSettings = field(default_factory=LampSettings)
    buzzer: BuzzerSettings = field(default_factory=BuzzerSettings)
    hours: HoursSettings = field(default_factory=HoursSettings)
    control: ControlSettings = field(default_factory=ControlSettings)
    web: WebSettings = field(default_factory=WebSettings)
    stats: StatsSettings = field(default_factory=StatsSettings)
    emulator: EmulatorSettings = field(default_factory=EmulatorSettings)

    @property
    def options(self) -> Options:
        return Options(self.puzzle, self.show, self.play, self.hours)
