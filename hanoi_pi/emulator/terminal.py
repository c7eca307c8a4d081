"""The emulated exhibit in a terminal, on its own thread so that a slow link slows nothing."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from hanoi_pi.emulator.terminal_picture import Painter
from hanoi_pi.emulator.workbench import Workbench
from hanoi_pi.hardware.pin_settings import START_BUTTON

FRAME_SECONDS = 1 / 30
STALL_SECONDS = 0.3


def _open_terminal() -> Any:
    # Read on import. By default blessed waits 10 s for a terminal that answers no queries.
    os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", "0.25")
    from blessed import Terminal

    # blessed takes NO_COLOR to forbid moving the cursor too.
    colorless = os.environ.pop("NO_COLOR", "")
    terminal = Terminal()
    if colorless:
        terminal.number_of_colors = 0
    return terminal


class TerminalView(ExitStack):
    def __init__(
        self, workbench: Workbench, status: Callable[[], dict[str, Any]], leave: Callable[[], None]
    ) -> None:
        super().__init__()
        self._workbench, self._status, self._leave = workbench, status, leave
        self._terminal = _open_terminal()
        self._closing = threading.Event()
        pegs = {str(number): name for number, name in enumerate(workbench.buttons[1:], 1)}
        self._keys = {" ": START_BUTTON, "s": START_BUTTON} | pegs

    def open(self) -> None:
        terminal = self._terminal
        self.enter_context(suppress(OSError))  # a terminal that has hung up cannot be restored
        for mode in (terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor()):
            self.enter_context(mode)
        thread = threading.Thread(target=self._run, name="terminal", daemon=True)
        thread.start()
        self.callback(self._stop, thread)

    def _stop(self, thread: threading.Thread) -> None:
        self._closing.set()
        thread.join(STALL_SECONDS)
        if sys.platform != "win32":
            import termios

            # After Ctrl-S, or on a frozen link, nothing more could be written to restore it.
            with suppress(termios.error):
                for flow in (termios.TCOOFF, termios.TCOON):
                    termios.tcflow(sys.stdout, flow)
                if thread.is_alive():
                    termios.tcflush(sys.stdout, termios.TCOFLUSH)
            thread.join(STALL_SECONDS)

    def _run(self) -> None:
        terminal, painter = self._terminal, Painter(self._terminal)
        size: tuple[int, int] | None = None
        shown: dict[int, str] = {}
        try:
            while not self._closing.is_set():
                if size != (size := (terminal.width, terminal.height)):
                    print(terminal.home + terminal.clear, end="")
                    shown = {}
                lines = dict(enumerate(painter.lines(self._workbench, self._status())))
                changed = (row for row in lines | shown if lines.get(row) != shown.get(row))
                text = (
                    terminal.move_xy(0, y) + terminal.clear_eol + lines.get(y, "") for y in changed
                )
                print("".join(text), end="", flush=True)
                shown = lines
                self._obey(terminal.inkey(FRAME_SECONDS).lower())
        except (OSError, EOFError):
            pass  # the terminal has hung up
        finally:
            self._leave()

    def _obey(self, key: str) -> None:
        if key == "q":
            self._closing.set()
        elif button := self._keys.get(key):
            self._workbench.hold(button, True)
            self._workbench.hold(button, False)
