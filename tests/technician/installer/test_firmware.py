import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanoi_pi.hardware.interfaces import Needs
from hanoi_pi.technician.installer.needs import BEGIN, BootFiles, arranged

SPI = Needs(spi=(0, 0))
LARGE = Needs(spi=(0, 0), spi_buffer=9000, boot_lines=("[pi4]", "core_freq=500", "[all]"))
ALL_NEEDS = [SPI, LARGE, Needs(boot_lines=("dtparam=audio=off",)), Needs(spi=(1, 1)), Needs()]
LINES = ["", "# café", "[pi4]", "[all]", "dtparam=spi=on", "dtparam=spi=off", "dtoverlay=vc4"]


@pytest.mark.parametrize(
    ("config", "is_on"),
    [
        ("dtparam=spi=on\n", True),
        ("dtparam=i2c_arm=on,spi=on\r\n", True),
        ("[cm4]\n[all]\ndtparam=spi\n", True),
        ("#dtparam=spi=on\n", False),
        ("[cm4]\ndtparam=spi=on\n", False),
        ("dtparam=spi=on\ndtparam=spi=off\n", False),
        ("dtparam=spi=on\n[pi5]\ndtparam=spi=off\n", False),
    ],
)
def test_spi_is_switched_on_unless_it_is_on_for_every_model(config, is_on):
    after = arranged(BootFiles(config, ""), SPI).config
    assert after.startswith(config)
    assert ("[all]\ndtparam=spi=on\n" in after.removeprefix(config)) != is_on


def test_another_bus_gets_its_overlay_with_enough_chip_selects():
    assert "\ndtoverlay=spi1-2cs\n" in arranged(BootFiles("", ""), ALL_NEEDS[3]).config


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("root=x rootwait\n", "root=x rootwait spidev.bufsiz=16384\n"),
        ("root=x\r\n", "root=x spidev.bufsiz=16384\r\n"),
        ("spidev.bufsiz=8192 root=x", "spidev.bufsiz=8192 root=x spidev.bufsiz=16384"),
        ("spidev.bufsiz=65536 root=x", "spidev.bufsiz=65536 root=x"),
        ("", ""),
    ],
)
def test_the_buffer_is_raised_on_the_one_line_and_never_lowered(before, after):
    assert arranged(BootFiles("", before), LARGE).cmdline == after


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(LINES)),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(st.sampled_from(ALL_NEEDS), min_size=1, max_size=3),
)
def test_installs_settle_and_an_uninstall_restores_the_owners_files(lines, newline, installs):
    original = files = BootFiles(newline.join(lines), "root=x spidev.bufsiz=8192\n")
    for needs in installs:
        files = arranged(files, needs)
        assert files == arranged(files, needs) == arranged(original, needs)
    assert arranged(files, Needs()) == original


def test_lines_added_on_a_laptop_below_ours_survive():
    installed = arranged(BootFiles("[cm4]\notg_mode=1", "root=x"), SPI)
    edited = BootFiles(f"{installed.config}gpu_mem=16\n".replace("\n", "\r\n"), "root=x")
    assert arranged(edited, SPI) == edited
    removed = arranged(edited, Needs()).config
    assert removed.split() == ["[cm4]", "otg_mode=1", "[all]", "gpu_mem=16"]
    assert BEGIN not in removed
