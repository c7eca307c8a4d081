"""A host and port to listen on."""

import ipaddress
import re
import unicodedata
from dataclasses import dataclass

PATTERN = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<host>[a-z0-9._-]*)):(?P<port>[0-9]{1,5})")


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address:
    """A missing host means loopback, and port 0 any free port."""
    match = PATTERN.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    if not match or int(match["port"]) > 65535:
        raise ValueError('write HOST:PORT with a port up to 65535, such as "127.0.0.1:8080"')
    return Address(match["v6"] or match["host"] or "127.0.0.1", int(match["port"]))
