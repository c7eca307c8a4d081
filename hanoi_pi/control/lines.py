"""The control protocol's framing, shared by the socket and the serial line."""

import re
from queue import Empty, SimpleQueue

from hanoi_pi.control.remote import Remote
from hanoi_pi.exhibit.commands import MAX_LINE_BYTES

REPLY_SECONDS = 5.0


class LineSplitter:
    """Splits at CR, LF or both, in bounded memory. Blank lines are no commands."""

    def __init__(self) -> None:
        self._line = b""
        self._overflowed = False

    def feed(self, data: bytes) -> list[str]:
        lines: list[bytes] = []
        for number, piece in enumerate(re.split(rb"[\r\n]", data)):
            if number:
                if self._line.strip():
                    lines.append(self._line)
                self._line, self._overflowed = b"", False
            if not self._overflowed:
                self._line += piece
            if len(self._line) > MAX_LINE_BYTES:
                # Handed on at once, just long enough to be refused; its end may never come.
                lines.append(self._line[: MAX_LINE_BYTES + 1])
                self._line, self._overflowed = b"", True
        return [line.decode(errors="replace") for line in lines]


def ask(remote: Remote, line: str) -> str:
    """Waits for the reply, so that each peer has at most one command in the loop's queue."""
    replies: SimpleQueue[str] = SimpleQueue()
    remote.submit(line, replies.put)
    try:
        return replies.get(timeout=REPLY_SECONDS)
    except Empty:
        return "ERR the exhibit is not answering"
