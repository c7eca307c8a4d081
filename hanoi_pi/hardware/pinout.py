"""The Pi's header, and what each model has on it. Pins are BCM numbers unless said otherwise."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

# From the Raspberry Pi documentation, "SPI hardware". Bus 2 is not on the header.
SPI_PINS = {
    0: {"MOSI": 10, "MISO": 9, "SCLK": 11, "CE0": 8, "CE1": 7},
    1: {"MOSI": 20, "MISO": 19, "SCLK": 21, "CE0": 18, "CE1": 17, "CE2": 16},
    3: {"MOSI": 2, "MISO": 1, "SCLK": 3, "CE0": 0, "CE1": 24},
    4: {"MOSI": 6, "MISO": 5, "SCLK": 7, "CE0": 4, "CE1": 25},
    5: {"MOSI": 14, "MISO": 13, "SCLK": 15, "CE0": 12, "CE1": 26},
    6: {"MOSI": 20, "MISO": 19, "SCLK": 21, "CE0": 18, "CE1": 27},
}
# From the kernel's overlays, such as spi3-2cs-pi5. A Pi 5 has no bus 4 or 6 for Linux.
PI5_SPI_PINS = {0: SPI_PINS[0], 1: SPI_PINS[1], 2: SPI_PINS[3], 3: SPI_PINS[4], 5: SPI_PINS[5]}
UART_PINS = {"TXD": 14, "RXD": 15}
HEADER_UARTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")
ANY_40_PIN_REVISION = 0xC03111


def board_model(root: Path = Path("/")) -> str:
    """Such as "Raspberry Pi 5 Model B Rev 1.0"; empty on any other computer."""
    for source in ("proc/device-tree/model", "proc/cpuinfo"):
        with suppress(OSError):
            text = (root / source).read_text(errors="replace")
            if model := re.search(r"Raspberry Pi[^\0\n]*", text):
                return model[0]
    return ""


def is_pi5(model: str) -> bool:
    return model.startswith(("Raspberry Pi 5", "Raspberry Pi Compute Module 5"))


def spi_pins(bus: int, model: str = "") -> dict[str, int]:
    """Empty if the model lacks the bus. An unknown model is taken for the oldest that has it."""
    if is_pi5(model):
        return PI5_SPI_PINS.get(bus, {})
    if not model:
        return (PI5_SPI_PINS | SPI_PINS).get(bus, {})
    is_pi4 = model.startswith(("Raspberry Pi 4", "Raspberry Pi Compute Module 4"))
    return SPI_PINS.get(bus, {}) if bus < 2 or is_pi4 else {}


def spi_has_dma(bus: int, model: str = "") -> bool:
    """Without DMA a transfer has gaps, which an LED with no clock wire takes for a frame's end."""
    return bus != 1 or is_pi5(model)


def header_uart(model: str) -> str:
    """The serial port on GPIO14 and GPIO15."""
    return "/dev/ttyAMA0" if is_pi5(model) else "/dev/serial0"


@cache
def pin_names() -> dict[int, str]:
    """By position on the header, from 1: "3V3", "5V", "GND", or such as "GPIO17"."""
    from gpiozero.pins.pi import PiBoardInfo

    header = PiBoardInfo.from_revision(ANY_40_PIN_REVISION).headers["J8"]
    return {position: pin.name for position, pin in header.pins.items()}


def pins_named(name: str) -> list[int]:
    return [position for position, pin_name in pin_names().items() if pin_name == name]


def header_pin(bcm: int) -> int:
    return pins_named(f"GPIO{bcm}")[0]
