"""Keeps a test pattern on the panel while a person looks at it."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from hanoi_pi.hardware.displays import open_display
from hanoi_pi.hardware.interfaces import Display, Wires
from hanoi_pi.hardware.settings import DisplaySettings

BRIGHTNESS = 30
# WLED drops a picture after 2.5 s of silence.
RESEND_SECONDS = 0.5
# Long enough for a serial port to open, or to fail to.
SETTLE_SECONDS = 0.3
PALETTE = "okabe-ito"


@contextmanager
def showing(settings: DisplaySettings, wires: Wires, inks: bytes) -> Iterator[None]:
    """Through the exhibit's own driver, so that the power limit holds for patterns too."""
    done = threading.Event()
    with closing(open_display(settings, PALETTE, wires)) as display:
        display.show(inks, BRIGHTNESS)
        if settings.driver == "adalight":
            done.wait(SETTLE_SECONDS)
        if display.problem:
            raise display.problem
        keeper = threading.Thread(target=_keep_lit, args=(display, inks, done), daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()


def _keep_lit(display: Display, inks: bytes, done: threading.Event) -> None:
    with suppress(Exception):  # closing the display meets the same failure, and tells of it
        while not done.wait(RESEND_SECONDS):
            display.show(inks, BRIGHTNESS)
            display.upkeep()
