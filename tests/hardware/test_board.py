"""What each model has on its header, and which serial ports will not work."""

import pytest

from hanoi_pi.hardware import pinout
from hanoi_pi.hardware.probe import serial_problem
from tests.support.processes import posix_only

pytestmark = posix_only
PI3, PI4, PI5 = (f"Raspberry Pi {number} Model B Rev 1.1" for number in (3, 4, 5))


def test_the_header_is_the_one_on_the_board():
    assert pinout.pins_named("GND") == [6, 9, 14, 20, 25, 30, 34, 39]
    assert [pinout.header_pin(bcm) for bcm in (2, 10, 17, 21, 0)] == [3, 19, 11, 40, 27]


@pytest.mark.parametrize(
    ("model", "mosi_by_bus"),
    [  # From the Raspberry Pi documentation, and RP1's table of pin functions.
        (PI3, {0: 10, 1: 20}),
        (PI4, {0: 10, 1: 20, 3: 2, 4: 6, 5: 14, 6: 20}),
        (PI5, {0: 10, 1: 20, 2: 2, 3: 6, 5: 14}),
        ("Raspberry Pi 500 Rev 1.0", {0: 10, 1: 20, 2: 2, 3: 6, 5: 14}),
        ("", {0: 10, 1: 20, 2: 2, 3: 2, 4: 6, 5: 14, 6: 20}),
    ],
)
def test_each_model_has_its_own_spi_buses(model, mosi_by_bus):
    buses = {bus: pinout.spi_pins(bus, model) for bus in range(8)}
    assert {bus: pins["MOSI"] for bus, pins in buses.items() if pins} == mosi_by_bus


def lay_out(root, model, files):
    """A value that begins with -> is a link."""
    for name, content in {"proc/device-tree/model": f"{model}\0", **files}.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(content[2:]) if content.startswith("->") else path.write_text(content)
    return root


def test_the_model_is_found_without_a_device_tree(tmp_path):
    assert pinout.board_model(tmp_path) == ""
    lay_out(tmp_path, "", {"proc/cpuinfo": f"Revision\t: c04170\nModel\t\t: {PI5}\n"})
    assert pinout.board_model(tmp_path) == PI5


OLDER = {"dev/ttyS0": "", "dev/ttyAMA0": "", "dev/serial0": "->ttyS0"}
NEWER = {"dev/ttyAMA10": "", "dev/serial0": "->ttyAMA10", "proc/cmdline": "console=ttyAMA10,115200"}


@pytest.mark.parametrize(
    ("model", "files", "port", "said"),
    [
        (PI5, NEWER, "/dev/serial0", ("debug socket", "Name /dev/ttyAMA0", "dtparam=uart0=on")),
        (PI5, NEWER, "/dev/ttyAMA0", ("There is no", "dtparam=uart0=on")),
        (PI5, NEWER | {"dev/ttyAMA0": ""}, "/dev/ttyAMA0", ()),
        (PI4, OLDER, "/dev/ttyAMA0", ("Bluetooth's", "Name /dev/serial0")),
        (PI4, OLDER, "/dev/serial0", ()),
        (PI4, OLDER, "/dev/ttyS0", ()),
        (PI4, {}, "/dev/serial0", ("There is no", "raspi-config")),
        (PI3, {"dev/ttyAMA0": "", "dev/serial0": "->ttyAMA0"}, "/dev/ttyAMA0", ()),
        (PI4, OLDER | {"proc/cmdline": "console=ttyS0,115200"}, "/dev/serial0", ("console",)),
        (PI4, OLDER | {"proc/cmdline": "console=serial0 ro"}, "/dev/ttyS0", ("cmdline.txt",)),
    ],
)
def test_the_headers_serial_port_depends_on_the_model(model, files, port, said, tmp_path):
    problem = serial_problem(port, lay_out(tmp_path, model, files))
    assert bool(problem) == bool(said)
    for words in said:
        assert words in f"{problem.message} {problem.remedy}"


def usb_port(number, socket, serial, interface=0):
    device, tty = f"sys/devices/usb1/1-{socket}", f"ttyUSB{number}"
    port = f"{device}/1-{socket}:1.{interface}/{tty}"
    return {
        f"dev/{tty}": "",
        f"dev/serial/by-id/usb-{serial}-if0{interface}": f"->../../{tty}",
        f"dev/serial/by-path/usb-0:{socket}:1.{interface}": f"->../../{tty}",
        f"{device}/idVendor": "1a86",
        f"{device}/serial": serial,
        f"{device}/1-{socket}:1.{interface}/bInterfaceNumber": f"0{interface}",
        f"{port}/port_number": "0",
        f"sys/class/tty/{tty}/device": f"->../../../../{port}",
    }


def test_twin_adapters_are_given_their_by_path_names(tmp_path):
    ports = usb_port(0, 1, "") | usb_port(1, 2, "") | usb_port(2, 3, "A7") | usb_port(3, 3, "A7", 1)
    root = lay_out(tmp_path, PI4, ports)
    assert serial_problem("/dev/serial/by-id/usb--if00", root).remedy.endswith(
        "/dev/serial/by-path/usb-0:1:1.0 or /dev/serial/by-path/usb-0:2:1.0."
    )
    assert serial_problem("/dev/serial/by-path/usb-0:1:1.0", root) is None
    assert serial_problem("/dev/serial/by-id/usb-A7-if01", root) is None
    assert "usb-A7-if00" in serial_problem("/dev/ttyUSB9", root).remedy
