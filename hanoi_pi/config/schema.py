"""The sections and keys of the file, as the settings classes declare them."""

from dataclasses import Field, fields
from typing import Any

from hanoi_pi.config.settings import Settings

SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Settings)}
# A key that is a Python keyword has a trailing underscore as a field.
KEYS: dict[str, dict[str, Field[Any]]] = {
    name: {field.name.removesuffix("_"): field for field in fields(section)}
    for name, section in SECTIONS.items()
}
ALIASES = {"buttons.pegs": "buttons.peg_pins"}
