"""Draws the state on the display when, and only when, the picture may have changed."""

from collections.abc import Callable
from math import inf

from hanoi_pi.exhibit.faults import FaultCode
from hanoi_pi.exhibit.state import State
from hanoi_pi.hardware.interfaces import Display
from hanoi_pi.runtime.supervisor import Report, Supervised
from hanoi_pi.scenes import ink
from hanoi_pi.scenes.canvas import Look
from hanoi_pi.scenes.draw import draw
from hanoi_pi.scenes.flash import FlashGuard
from hanoi_pi.scenes.view import RED_LED, View, view_of_inks


class Screen:
    def __init__(
        self, look: Look, palette: str, open_display: Callable[[], Display], report: Report
    ) -> None:
        self.deadline = -inf
        self.frames = 0
        self._look = look
        self._colors = ink.colors(palette) if look.color else [(0, 0, 0)] + [RED_LED] * ink.INKS
        self._display = Supervised(FaultCode.DISPLAY, open_display, report)
        self._frame = bytes(look.size[0] * look.size[1]), 0
        self._guard = FlashGuard(look.size)
        self._drawn: State | None = None

    def update(self, state: State, now: float) -> None:
        due = now >= self.deadline
        if not due and state is self._drawn:
            return
        picture = draw(state, now, self._look)
        frame = picture.inks, picture.brightness
        self._drawn, self.deadline = state, picture.until
        if not due and frame == self._frame:
            return
        if self._guard.admits(picture.image, picture.brightness, now):
            self._frame = frame
            self._display.use(self._send)
        else:
            self.deadline = self._guard.reopens

    def refresh(self) -> None:
        """Sends everything again: that heals noise, and keeps a serial panel from timing out."""
        self._display.maintain(self._send_all)

    def view(self) -> View:
        """What the panel was last told to show."""
        inks, brightness = self._frame
        return view_of_inks(self._look.size, inks if brightness else bytes(len(inks)), self._colors)

    def close(self) -> None:
        self._display.close()

    def _send(self, display: Display) -> None:
        display.show(*self._frame)
        self.frames += 1

    def _send_all(self, display: Display) -> None:
        self._send(display)
        display.upkeep()
