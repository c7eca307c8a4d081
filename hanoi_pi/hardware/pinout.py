"""The pins that a panel takes on the Pi's header, by BCM number."""

from hanoi_pi.hardware.settings import SPI_DRIVERS, WS2812_PIN, DisplaySettings

# From the Raspberry Pi documentation, "SPI hardware". Bus 2 is not on the header.
SPI_PINS = {
    0: {"MOSI": 10, "MISO": 9, "SCLK": 11, "CE0": 8, "CE1": 7},
    1: {"MOSI": 20, "MISO": 19, "SCLK": 21, "CE0": 18, "CE1": 17, "CE2": 16},
    3: {"MOSI": 2, "MISO": 1, "SCLK": 3, "CE0": 0, "CE1": 24},
    4: {"MOSI": 6, "MISO": 5, "SCLK": 7, "CE0": 4, "CE1": 25},
    5: {"MOSI": 14, "MISO": 13, "SCLK": 15, "CE0": 12, "CE1": 26},
    6: {"MOSI": 20, "MISO": 19, "SCLK": 21, "CE0": 18, "CE1": 27},
}
UART_PINS = {"TXD": 14, "RXD": 15}
HEADER_UARTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")


def panel_pins(display: DisplaySettings) -> dict[str, int]:
    """Every pin that the kernel or the driver claims, whether or not a wire goes to it."""
    if display.driver == "ws2812":
        return {"PWM0": WS2812_PIN}
    if display.driver not in SPI_DRIVERS:
        return {}
    # Bus 0 always takes both its chip selects; the others' overlays take only as many as asked.
    last_select = 1 if display.spi_bus == 0 else display.spi_device
    return {
        name: pin
        for name, pin in SPI_PINS.get(display.spi_bus, {}).items()
        if not name.startswith("CE") or int(name[2]) <= last_select
    }
