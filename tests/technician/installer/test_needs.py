from pathlib import Path

import pytest

from hanoi_pi.config.problems import SettingsError
from hanoi_pi.config.reading import parse_settings
from hanoi_pi.hardware.settings import SPI_DRIVERS
from hanoi_pi.hardware.ws2812_spi import transfer_bytes
from hanoi_pi.technician.installer.needs import Needs, drop_in, needs_of
from hanoi_pi.technician.installer.source import SHIPPED

FILE = Path("/boot/firmware/hanoi-pi.toml")
AS_PEOPLE_WRITE = [
    b"",
    b"[Display]\r\nDRIVER = WS2812-SPI\r\nwidth = '64'\r\nheight = 32.0\r\n",
    "[display]\ndriver = 'ws2812'\n".encode("utf-16"),
    "[display]\nspi_bus ＝ １\nspi_device = '０'\n[buttons]\nstart_pin = 4".encode(),
    b"[web]\nlisten = ' [::]:80 '\ntoken_file = 'secret'\n[stats]\npath = '/srv/a b/s.db'\n",
]
SAMPLES = [path.read_bytes() for path in sorted((SHIPPED / "configs").glob("*.toml"))]


@pytest.mark.parametrize("content", AS_PEOPLE_WRITE + SAMPLES, ids=lambda text: repr(text[:30]))
def test_the_installer_reads_settings_as_the_exhibit_does(content):
    needs, settings = needs_of(content, FILE, FILE.parent), parse_settings(content, FILE)
    display, listen, statistics = settings.display, settings.web.listen, settings.stats.path
    assert needs.driver == display.driver
    on_spi = display.driver in SPI_DRIVERS
    assert needs.spi == ((display.spi_bus, display.spi_device) if on_spi else None)
    assert (needs.spi_buffer >= transfer_bytes(display.leds)) == (display.driver == "ws2812-spi")
    assert needs.low_port == bool(listen and listen.port < 1024)
    assert needs.token_file == settings.web.token_file
    assert needs.writable_folders == ((statistics.parent,) if statistics else ())


@pytest.mark.parametrize(
    "content",
    [b"display = 1", b"[display]\nwidth = inf\nspi_bus = [1]", b'[stats]\npath = "/a\\nUser=b/c"'],
)
def test_nonsense_counts_as_unset(content):
    assert needs_of(content, FILE, FILE.parent) == Needs("max7219", (0, 0))


@pytest.mark.parametrize("content", [b"[display", b"PK\3\4"])
def test_a_file_that_is_not_toml_is_named(content):
    with pytest.raises(SettingsError, match=FILE.name):
        needs_of(content, FILE, FILE.parent)


def test_a_folder_is_quoted_for_systemd():
    needs = Needs(writable_folders=(Path('/srv/100% "ours"'),))
    assert b'ReadWritePaths="-/srv/100%% \\"ours\\""\n' in drop_in(needs)
