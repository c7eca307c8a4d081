"""Carries out what the emulator's pages do to the workbench."""

from collections.abc import Mapping

from hanoi_pi.emulator.workbench import Workbench


class Hands:
    """A button is down while any page holds it."""

    def __init__(self, workbench: Workbench) -> None:
        self._bench = workbench
        self._holders: dict[str, set[int]] = {button: set() for button in workbench.buttons}

    def act(self, page: object, request: Mapping[str, object]) -> None:
        bench = self._bench
        match request:
            case {"do": "hold", "to": str(button), "on": bool(on)} if button in bench.buttons:
                self._hold(page, button, on)
            case {"do": "jam", "to": str(button), "on": bool(on)} if button in bench.buttons:
                bench.jam(button, on)
            case {"do": "bounce", "to": str(button)} if button in bench.buttons:
                bench.bounce(button)
            case {"do": "unplug", "to": str(device), "on": bool(on)} if device in bench.devices:
                bench.unplug(device, on)
            case {"do": "scramble"} if bench.can_scramble:
                bench.scramble()
            case _:
                raise ValueError("this exhibit has no such switch")

    def let_go(self, page: object) -> None:
        for button in self._holders:
            self._hold(page, button, False)

    def _hold(self, page: object, button: str, down: bool) -> None:
        holders = self._holders[button]
        was_down = bool(holders)
        if down:
            holders.add(id(page))
        else:
            holders.discard(id(page))
        if bool(holders) != was_down:
            self._bench.hold(button, not was_down)
