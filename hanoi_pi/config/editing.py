"""Changes keys in a user's settings file, and keeps their comments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from hanoi_pi.config.reading import parse_settings, read_bytes
from hanoi_pi.config.syntax import parse
from hanoi_pi.files import decode, replace_file


def set_keys(path: Path, section: str, values: Mapping[str, Any]) -> None:
    before = read_bytes(path)
    parse_settings(before, path, emulated=True)  # a line that cannot be read would be lost
    after = with_keys(before, section, values)
    parse_settings(after, path, emulated=True)
    replace_file(path, after)


def with_keys(data: bytes, section: str, values: Mapping[str, Any]) -> bytes:
    """None removes a key. The result is UTF-8, with the line ends that `data` has."""
    document = tomlkit.parse(parse(decode(data)).toml)
    table = document.setdefault(_as_spelt(section, document), tomlkit.table())
    for key, value in values.items():
        if value is None:
            table.pop(_as_spelt(key, table), None)
        else:
            table[_as_spelt(key, table)] = value
    text = tomlkit.dumps(document)
    return (text.replace("\n", "\r\n") if b"\r" in data else text).encode()


def _as_spelt(name: str, table: Mapping[str, Any]) -> str:
    return next((key for key in table if key.lower() == name), name)
