"""The control protocol's framing, shared by the socket and the serial line."""

import re
from contextlib import suppress
from queue import Empty, SimpleQueue

from hanoi_pi.control.remote import Remote
from hanoi_pi.exhibit.commands import MAX_LINE_BYTES, CommandError, parse_command

REPLY_SECONDS = 5.0
# Control codes, a byte order mark, and what stands for bytes that are no text.
JUNK = "".join(map(chr, range(32))) + "\x7f\ufeff\ufffd"


class LineSplitter:
    """Splits at CR, LF or both, in bounded memory. Blank lines are no commands."""

    def __init__(self) -> None:
        self._line, self._paused_at, self._overflowed = b"", 0, False

    def feed(self, data: bytes) -> list[str]:
        lines: list[str] = []
        for number, piece in enumerate(re.split(rb"[\r\n]", data)):
            if number:
                if self._line.strip():
                    lines.append(self._meant())
                self._line, self._paused_at, self._overflowed = b"", 0, False
            if not self._overflowed:
                self._line += piece
            if len(self._line) > MAX_LINE_BYTES:
                # Handed on at once, just long enough to be refused; its end may never come.
                lines.append(self._line[: MAX_LINE_BYTES + 1].decode(errors="replace"))
                self._line, self._overflowed = b"", True
        return lines

    def pause(self) -> None:
        """The peer has fallen silent: what it left unfinished may be junk from its booting."""
        self._paused_at, self._overflowed = len(self._line), False

    def _meant(self) -> str:
        """The whole line if that is a command, so that a slow typist loses nothing."""
        whole, fresh = (self._line[n:].decode(errors="replace") for n in (0, self._paused_at))
        for reading in (whole, whole.lstrip(JUNK), fresh.lstrip(JUNK)):
            with suppress(CommandError):
                parse_command(reading)
                return reading
        return whole


def reply_to(remote: Remote, line: str, source: str) -> str:
    """Waits for the reply, so that each peer has at most one command in the loop's queue."""
    replies: SimpleQueue[str] = SimpleQueue()
    remote.submit(line, replies.put, source)
    try:
        return replies.get(timeout=REPLY_SECONDS)
    except Empty:
        return "ERR the exhibit is not answering"
