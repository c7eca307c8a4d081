"""A panel as a person sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    width: int
    height: int
    rgb: bytes
    """Three sRGB bytes an LED, in rows from the top left, ready for a screen."""
