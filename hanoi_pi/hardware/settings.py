"""The settings that describe the devices. Docstrings become the settings reference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from annotated_types import Interval, MinLen

from hanoi_pi.hardware import drivers

if TYPE_CHECKING:
    DriverName = str
else:
    DriverName = Literal[drivers.names()]
Rotation = Literal[0, 90, 180, 270]
BlockOrientation = Literal[0, 90, -90, 180]
ColorOrder = Literal["RGB", "RBG", "GRB", "GBR", "BRG", "BGR"]
Side = Annotated[int, Interval(ge=1, le=256)]
Tiles = tuple[Side, Side]
Baud = Annotated[int, Interval(ge=300, le=4_000_000)]
SerialPort = Annotated[str, MinLen(1)]
# The speeds that luma accepts.
SpiSpeed = Literal[500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000, 16_000_000, 32_000_000]


@dataclass(frozen=True)
class DisplaySettings:
    """The LED panel and how it is wired."""

    driver: DriverName = "max7219"
    """The kind of panel."""
    width: Side = 32
    """LEDs across, as the visitor sees it. `unicornhathd` supplies its own, 16."""
    height: Side = 8
    """LEDs down, likewise."""
    brightness: Annotated[int, Interval(ge=0, le=100)] = 30
    """Percent: 0 is dark, 1 is visible."""
    rotate: Rotation = 0
    """The picture is turned clockwise by this, then mirrored, then laid on rows that start at the
    top left."""
    mirror: bool = False
    """Swap left and right, after turning."""
    serpentine: bool = False
    """Every second row runs backwards. MAX7219: every second row of blocks is upside down."""
    block_orientation: BlockOrientation = -90
    """MAX7219: how each 8x8 block is turned, as in luma."""
    reverse_order: bool = False
    """MAX7219: each row of blocks is chained from right to left."""
    tiles: Tiles = (1, 1)
    """Colour panels: how many equal panels are chained across and down, as the visitor sees
    them."""
    color_order: ColorOrder | None = None
    """Colour panels: the order of the colours on the wire. Default: the driver's."""
    max_current_ma: Annotated[int, Interval(ge=1, le=1_000_000)] | None = None
    """Colour panels: no frame draws more. Default: what the dark panel draws, plus 600."""
    gamma: Annotated[float, Interval(ge=1, le=3)] = 2.2
    """Colour panels: set 1 where the panel's controller corrects gamma itself."""
    spi_bus: Annotated[int, Interval(ge=0, le=6)] = 0
    """The B of `/dev/spidevB.D`."""
    spi_device: Annotated[int, Interval(ge=0, le=2)] = 0
    """The D of `/dev/spidevB.D`."""
    spi_hz: SpiSpeed = 1_000_000
    """The SPI clock. A MAX7219 takes 8 MHz at most, and `ws2812-spi` sets its own."""
    serial_port: SerialPort | None = None
    """`adalight`: a path such as `/dev/serial/by-id/...`, or any pyserial URL."""
    baud: Baud = 115_200
    """`adalight`: the port's speed."""

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def leds(self) -> int:
        return self.width * self.height

    @property
    def has_color(self) -> bool:
        return drivers.driver_class(self.driver).color

    @property
    def spi_path(self) -> str:
        return f"/dev/spidev{self.spi_bus}.{self.spi_device}"

    def rewired(self, differences: Mapping[str, Any]) -> "DisplaySettings":
        """With those of `[emulator]`'s keys that are set."""
        return replace(self, **{k: value for k, value in differences.items() if value is not None})
