"""Writing a great deal to standard output, and stopping well when it cannot be written."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import BinaryIO, TextIO

from hanoi_pi.cli.errors import Failure
from hanoi_pi.puzzle.formats import Chunk
from hanoi_pi.puzzle.numerals import duration

_PIPE_BYTES = 1 << 20  # the most that Linux allows an ordinary user, unless told otherwise
_PIPE_WRITE_BYTES = 1 << 16  # a write locks the pipe, so a long one keeps the reader waiting
_REDRAW_SECONDS = 0.5


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def write_out(chunks: Iterable[Chunk], moves: int = 0) -> None:
    """Write `chunks`, which show `moves` moves in all. A reader that leaves early is no fault."""
    if sys.stdout is None:
        raise Failure("Standard output is closed; send it to a terminal, a pipe or a file.")
    # Past the buffer, which would copy each block and would try a failed write again at exit.
    out: BinaryIO = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
    progress = Progress(moves, sys.stderr)
    most = sys.maxsize
    if is_terminal(sys.stdout):
        chunks = ((_for_terminal(text, sys.stdout.encoding), count) for text, count in chunks)
    elif _is_pipe(out):
        _widen_pipe(out)
        most = _PIPE_WRITE_BYTES
    elif moves and is_terminal(sys.stderr):
        chunks = progress.follow(chunks)
    try:
        for text, _ in chunks:
            if (written := out.write(text[:most])) != len(text):
                _write_rest(out, memoryview(text)[written:], most)
    except OSError as error:
        if not _reader_left(error):
            raise Failure(_explain(error)) from None
    finally:
        progress.clear()


def _write_rest(out: BinaryIO, rest: memoryview, most: int) -> None:
    while rest:
        written: int | None = out.write(rest[:most])
        if written is None:  # a full pipe that its reader made non-blocking
            time.sleep(0.001)
        rest = rest[written:]


def _for_terminal(text: bytes, encoding: str) -> bytes:
    """In the terminal's own encoding if that can spell it; UTF-8 is the best guess if not."""
    try:
        return text.decode().encode(encoding)
    except UnicodeEncodeError:
        return text


def _is_pipe(out: BinaryIO) -> bool:
    try:
        mode = os.fstat(out.fileno()).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


def _widen_pipe(out: BinaryIO) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(out.fileno(), fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _reader_left(error: OSError) -> bool:
    windows_pipe = os.name == "nt" and error.errno == errno.EINVAL
    return windows_pipe or isinstance(error, BrokenPipeError | ConnectionResetError)


def _explain(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cause = "The file can grow no larger" if error.errno == errno.EFBIG else "The disk is full"
        return (
            f"{cause} ({error.strerror}), so the output is incomplete; "
            "make room, or write less with --limit or --format short."
        )
    return f"The output is incomplete ({error.strerror}); check where standard output goes."


class Progress:
    """One line on a terminal that says how far a long run has come and how long is left."""

    def __init__(
        self, moves: int, terminal: TextIO, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._moves, self._terminal, self._clock = moves, terminal, clock
        self._width = 0

    def follow(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        began = drawn = self._clock()
        done = size = 0
        for text, moves in chunks:
            yield text, moves
            done, size = done + moves, size + len(text)
            if (now := self._clock()) - drawn >= _REDRAW_SECONDS:
                drawn = now
                self._draw(self._report(done, size, now - began))

    def clear(self) -> None:
        if self._width:
            self._draw("")
            self._terminal.write("\r")
            self._terminal.flush()

    def _report(self, done: int, size: int, elapsed: float) -> str:
        report = f"{100 * done // self._moves}%, {size // 10**6:,} MB written"
        if not done:
            return report
        left = round(Fraction(elapsed) * (self._moves - done) / done)
        return f"{report}, {duration(Fraction(max(1, left)))} left"

    def _draw(self, line: str) -> None:
        with suppress(OSError):  # a line that wraps could not be drawn over
            line = line[: (os.get_terminal_size(self._terminal.fileno()).columns or 80) - 1]
        self._terminal.write("\r" + line.ljust(self._width))
        self._terminal.flush()
        self._width = len(line)
