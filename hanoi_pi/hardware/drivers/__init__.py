"""The registry. Each module here is one driver, named after the module, with `-` for `_`."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from hanoi_pi.hardware.interfaces import Driver

if TYPE_CHECKING:
    from hanoi_pi.hardware.settings import DisplaySettings


@cache
def built_in() -> tuple[str, ...]:
    return tuple(module.name.replace("_", "-") for module in iter_modules(__path__))


def names() -> tuple[str, ...]:
    """With the plug-ins', which are slow to find. One cannot take a name of ours."""
    from hanoi_pi.hardware.plugin_driver import installed

    return tuple(dict.fromkeys([*built_in(), *installed()]))


@cache
def driver_class(name: str) -> type[Driver]:
    if name not in built_in():
        from hanoi_pi.hardware.plugin_driver import Adapter

        return Adapter
    kind: type[Driver] = import_module(f"{__name__}.{name.replace('-', '_')}").DRIVER
    return kind


def driver_for(display: "DisplaySettings") -> Driver:
    """Touches no device."""
    return driver_class(display.driver)(display)


def at_address(display: "DisplaySettings", url: str) -> "DisplaySettings":
    """A colour panel of this size and layout, at an address that a laptop can reach."""
    if not display.has_color:
        display = replace(display, tiles=(1, 1), panels=(), max_current_ma=None)
    for name in built_in():
        if keys := driver_class(name).keys_for(url):
            if display.color_order and not driver_class(name).white:
                keys["color_order"] = display.color_order.replace("W", "")
            return replace(display, driver=name, **keys)
    raise ValueError("write a serial port, such as /dev/ttyUSB0 or COM3, or ddp://HOST.")
