from pathlib import Path
from xml.etree import ElementTree

import pytest

from hanoi_pi.config.reading import parse_settings
from hanoi_pi.technician.wiring import wiring_sheet
from hanoi_pi.technician.wiring_page import PAGE_HEIGHT, as_svg, as_text

EVERYTHING_ELSE = """
[buttons]
start_pin = 4
peg_pins = [5, 6, 13]
[lamp]
pin = 22
[buzzer]
pin = 23
[control]
serial_port = "/dev/serial0"
"""
PANELS = {
    "driver = 'max7219'": {19: "DIN", 23: "CLK", 24: "CS"},
    "spi_device = 1": {19: "DIN", 23: "CLK", 26: "CS"},
    "spi_bus = 1": {38: "DIN", 40: "CLK", 12: "CS"},
    "driver = 'apa102'": {19: "DI", 23: "CI"},
    "driver = 'ws2812'": {12: "DIN"},
    "driver = 'ws2812-spi'": {19: "DIN"},
    "driver = 'unicornhathd'": {19: "MOSI", 23: "SCLK", 24: "CE0"},
    "driver = 'adalight'\nserial_port = '/dev/<a>&\"b\"'": {},
}


def sheet_for(display, rest="", model=""):
    text = f"[display]\n{display}\n{rest}"
    return wiring_sheet(parse_settings(text.encode(), Path("a.toml")), model)


@pytest.mark.parametrize(("display", "panel"), PANELS.items())
def test_each_signal_has_its_pin_and_no_pin_has_two_wires(display, panel):
    sheet = sheet_for(display, EVERYTHING_ELSE)
    others = {7: "start", 29: "peg A", 31: "peg B", 33: "peg C", 15: "lamp", 16: "buzzer"}
    wanted = panel | others | {8: "from the Pi", 10: "to the Pi"}
    signals = {wire.pin: wire.goes_to for wire in sheet.wires if wire.name.startswith("GPIO")}
    assert signals.keys() == wanted.keys()
    assert all(wanted[pin] in signals[pin] for pin in wanted)
    assert len({wire.pin for wire in sheet.wires}) == len(sheet.wires)
    assert {"Level shifter", "Common ground", "Supply"} <= sheet.notes.keys()


@pytest.mark.parametrize(
    ("display", "supply", "from_the_pi"),
    [
        ("width = 16", "660 mA", True),
        ("width = 32", "of 2 A", False),
        ("width = 128\nheight = 32", "of 26 A", False),
        ("driver = 'apa102'\nmax_current_ma = 5000", "of 6 A", False),
        ("driver = 'ws2812'", "could draw 15 A", False),
    ],
)
def test_the_supply_fits_the_panel(display, supply, from_the_pi):
    sheet = sheet_for(display)
    assert supply in sheet.notes["Supply"]
    assert any(wire.name == "5V" for wire in sheet.wires) == from_the_pi


def test_the_sheet_follows_the_model():
    pi4, pi5 = (sheet_for("spi_bus = 3", model=f"Raspberry Pi {n} Model B") for n in (4, 5))
    assert (pi4.wires[0].name, pi5.wires[0].name) == ("GPIO2", "GPIO6")
    assert "not a Pi 5's" in sheet_for("spi_bus = 3").notes["Model"]
    assert "Model" not in sheet_for("").notes | pi4.notes
    assert (
        "no SPI bus 4" in sheet_for("spi_bus = 4", model="Raspberry Pi 5").notes["Not on this Pi"]
    )


def test_a_lamps_transistor_is_held_off():
    assert "gate to ground" in sheet_for("", "[lamp]\npin = 22").notes["Lamp"]


def test_no_input_of_the_level_shifter_is_left_floating():
    assert "legs 1, 4, 7, 10, 12, 13 to" in sheet_for("").notes["Level shifter"]
    one_wire = sheet_for("driver = 'ws2812'").notes["Level shifter"]
    assert "legs 1, 4, 5, 7, 9, 10, 12, 13 to" in one_wire


def test_the_text_gives_both_numbers_of_a_pin():
    assert "        11  GPIO17  start button" in as_text(sheet_for("")).splitlines()


@pytest.mark.parametrize("display", PANELS)
def test_the_page_holds_the_whole_sheet(display):
    sheet = sheet_for(display, EVERYTHING_ELSE)
    texts = ElementTree.fromstring(as_svg(sheet)).findall("{*}text")
    words = " ".join(text.text for text in texts)
    assert {str(pin) for pin in range(1, 41)} <= set(words.split())
    assert all(wire.goes_to in words for wire in sheet.wires)
    assert all(note.replace(" ", "") in words.replace(" ", "") for note in sheet.notes.values())
    assert max(float(text.get("y")) for text in texts) < PAGE_HEIGHT - 40


def test_the_picture_in_the_manual_is_current():
    picture = Path(__file__).parents[2] / "docs/images/wiring.svg"
    assert picture.read_text() == as_svg(sheet_for("")), f"hanoi-pi wiring --svg {picture}"
