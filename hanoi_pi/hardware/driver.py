"""What a driver says of itself, and what it does. Nothing else knows one driver from another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from hanoi_pi.hardware.interfaces import Buses, DeviceError

if TYPE_CHECKING:
    from hanoi_pi.hardware.hookup import Hookup
    from hanoi_pi.hardware.settings import DisplaySettings

Conflict = tuple[str, tuple[str, ...]]
"""A message; then the key to change first, and the others on which the conflict rests."""


@dataclass(frozen=True)
class Needs:
    """`install` arranges each of these, and `doctor` checks it."""

    spi: tuple[int, int] | None = None
    """Bus and device."""
    spi_buffer: int = 0
    """Bytes that must fit in one transfer."""
    modules: Mapping[str, str] = field(default_factory=dict)
    """By import name, what pip must add to the venv; "" where it comes with the system."""
    apt: tuple[str, ...] = ()
    boot_lines: tuple[str, ...] = ()
    """For config.txt."""
    unit_lines: tuple[str, ...] = ()
    udev_rules: tuple[str, ...] = ()
    devices: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By node, its group and the remedy if it is missing."""
    root: bool = False
    note: str = ""


class Driver:
    """Making one touches nothing. After any of its actions has raised, it is closed."""

    color: ClassVar[bool] = True
    size: ClassVar[tuple[int, int] | None] = None
    """Where the panel comes in one size only."""
    block: ClassVar[int] = 1
    """The side of a link of the chain, in LEDs."""
    strip: ClassVar[bool] = False
    """Whether it takes any number of LEDs, and so `skip_leds` and a `ledmap`."""
    white: ClassVar[bool] = False
    """Whether it can send a fourth colour."""
    keys: ClassVar[tuple[str, ...]] = ()
    """Its own keys of `[display]`. A change to one opens it anew."""
    answers: ClassVar[bool] = False
    """Whether a real one can tell that it is unplugged."""
    may_stall: ClassVar[bool] = False
    native_order: ClassVar[str] = "RGB"

    def __init__(self, display: "DisplaySettings") -> None:
        self.display = display
        self.color_order: str = display.color_order or self.native_order
        self.leds = display.skip_leds + (display.led_map or display).leds
        self.frame_bytes = self.leds * len(self.color_order) if self.color else self.leds // 8

    @classmethod
    def keys_for(cls, url: str) -> dict[str, Any] | None:
        """The keys that reach `emulate --panel URL`, if this is the driver for it."""
        return None

    @property
    def identity(self) -> tuple[object, ...]:
        """An open driver serves any settings that give the same."""
        own = (getattr(self.display, key) for key in self.keys)
        return self.display.driver, self.display.size, self.leds, self.frame_bytes, *own

    @property
    def serial_port(self) -> str | None:
        return None

    @property
    def frame_seconds(self) -> float:
        """The least time from one frame to the next."""
        return 0.0

    @property
    def channel_ma(self) -> float:
        """One colour of one LED at full. WLED counts 55 mA for white; data sheets, 3 x 20."""
        return 20.0

    @property
    def dark_ma(self) -> int:
        return self.leds

    @property
    def headroom_ma(self) -> int:
        """What the default limit allows beyond the dark panel's current."""
        return 600

    @property
    def current_limit_ma(self) -> int:
        return self.display.max_current_ma or self.dark_ma + self.headroom_ma

    def light(self, level: int) -> float:
        """The share of its full light, and so of its current, that an LED gives for a level."""
        return level / 255

    @property
    def needs(self) -> Needs:
        return Needs()

    def pins(self, model: str = "") -> dict[str, int]:
        """All that it claims, wired or not. `model` is the Pi's, or "" if that is unknown."""
        return {}

    def unfit(self, model: str) -> DeviceError | None:
        """Why it cannot work on this Pi."""
        return None

    def conflicts(self, emulated: bool) -> Iterator[Conflict]:
        return iter(())

    def remarks(self) -> Iterator[str]:
        """For `check`."""
        return iter(())

    def hookup(self, model: str = "") -> "Hookup":
        raise NotImplementedError

    def open(self, buses: Buses) -> None:
        raise NotImplementedError

    def send(self, levels: bytes) -> None:
        """Each LED's levels in `color_order`, from the Pi outwards. One colour: a bit each."""
        raise NotImplementedError

    def dim(self, brightness: int) -> None:
        """For one colour, where levels hold no brightness. Called again every second."""

    def close(self) -> None:
        """Also called after an `open` that failed half way."""

    def interrupt(self) -> None:
        """Frees a `send` that has stalled. Called from another thread."""

    def explain(self, error: Exception) -> DeviceError:
        """Why an action raised. A stall is a `TimeoutError`."""
        return DeviceError(
            f"The {self.display.driver} display failed: {error}.",
            "Check its wiring, and run `hanoi-pi doctor`.",
        )
