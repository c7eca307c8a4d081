"""What the settings ask of the system, beyond the stock unit.

They are read here without the models, which need pydantic, and a test holds the two readings
together. Whatever makes no sense counts as unset: the new version's own check refuses it before
anything is switched over.
"""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from hanoi_pi.config.decoding import decode
from hanoi_pi.config.places import SERVICE_RUNTIME, SERVICE_STATE
from hanoi_pi.config.problems import Problem, SettingsError
from hanoi_pi.config.syntax import parse

DRIVERS_WITHOUT_SPI = ("ws2812", "adalight")
WS2812_SPI_BYTES_PER_LED = 9
WS2812_SPI_TAIL_ALLOWANCE = 256
FIRST_UNPRIVILEGED_PORT = 1024


@dataclass(frozen=True)
class Needs:
    driver: str | None = None
    spi: tuple[int, int] | None = None
    """Bus and device."""
    spi_buffer: int = 0
    """Bytes that must fit in one transfer."""
    low_port: bool = False
    writable_folders: tuple[Path, ...] = ()
    token_file: Path | None = None


class _Values:
    def __init__(self, content: bytes, origin: Path) -> None:
        try:
            document = parse(decode(content))
        except ValueError as error:
            raise SettingsError(str(origin), [Problem(str(error))]) from None
        if document.problems:
            raise SettingsError(str(origin), document.problems)
        self._texts = {
            f"{section}.{key}".lower(): str(value)
            for section, table in document.tables.items()
            if isinstance(table, dict)
            for key, value in table.items()
        }

    def word(self, key: str, default: str = "") -> str:
        return unicodedata.normalize("NFKC", self._texts.get(key, default)).strip().casefold()

    def path(self, key: str, folder: Path) -> Path | None:
        text = self._texts.get(key, "")
        return folder / text if text.strip() and text.isprintable() else None


def _number(word: str, default: int) -> int:
    try:
        return int(float(word))
    except (ValueError, OverflowError):
        return default


def needs_of(content: bytes, origin: Path, folder: Path) -> Needs:
    """`folder` is where the settings will live, which relative paths start from."""
    values = _Values(content, origin)
    driver = values.word("display.driver", "max7219")
    bus, device, width, height = (
        _number(values.word(f"display.{key}"), default)
        for key, default in (("spi_bus", 0), ("spi_device", 0), ("width", 32), ("height", 8))
    )
    frame = width * height * WS2812_SPI_BYTES_PER_LED + WS2812_SPI_TAIL_ALLOWANCE
    port = _number(values.word("web.listen").rpartition(":")[2], 0)
    written = filter(None, (values.path(key, folder) for key in ("stats.path", "control.socket")))
    folders = {file.parent for file in written} - {SERVICE_STATE, SERVICE_RUNTIME}
    return Needs(
        driver=driver,
        spi=None if driver in DRIVERS_WITHOUT_SPI else (bus, device),
        spi_buffer=frame if driver == "ws2812-spi" else 0,
        low_port=0 < port < FIRST_UNPRIVILEGED_PORT,
        writable_folders=tuple(sorted(folders)),
        token_file=values.path("web.token_file", folder),
    )


def drop_in(needs: Needs) -> bytes | None:
    """What to add to the unit, if anything."""
    lines = []
    if needs.driver == "ws2812":
        lines += [
            "# The ws2812 driver programs the DMA controller itself, so it runs as root.",
            "User=root",
            "CapabilityBoundingSet=CAP_SYS_RAWIO",
            "DeviceAllow=/dev/mem rw",
            "DeviceAllow=/dev/gpiomem rw",
            "DeviceAllow=/dev/vcio rw",
        ]
    if needs.low_port:
        lines += [
            "# web.listen names a port below 1024.",
            "CapabilityBoundingSet=CAP_NET_BIND_SERVICE",
            "AmbientCapabilities=CAP_NET_BIND_SERVICE",
        ]
    for folder in needs.writable_folders:
        quoted = json.dumps(f"-{folder}", ensure_ascii=False).replace("%", "%%")
        lines += ["# The settings keep a file here.", f"ReadWritePaths={quoted}"]
    return "\n".join(["[Service]", *lines, ""]).encode() if lines else None
