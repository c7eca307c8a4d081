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

from hanoi_pi.cli.group import Failure
from hanoi_pi.puzzle.formats import Chunk
from hanoi_pi.puzzle.numerals import duration

_PIPE_BYTES = 1 << 20  # the most that Linux allows an ordinary user, unless told otherwise
_PIPE_WRITE_BYTES = 1 << 16  # a write locks the pipe, so a long one keeps the reader waiting
_REDRAW_SECONDS = 0.5
_LOG_SECONDS = 5


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def write_out(chunks: Iterable[Chunk], moves: int = 0) -> None:
    """Write `chunks`, which show `moves` moves in all. A reader that leaves early is no fault."""
    if sys.stdout is None:
        raise Failure("Standard output is closed; send it to a terminal, a pipe or a file.")
    # Past the buffer, which would copy each block and would try a failed write again at exit.
    out: BinaryIO = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
    progress = Progress(sys.stderr)
    most = sys.maxsize
    if is_terminal(sys.stdout):
        chunks = ((_for_terminal(text, sys.stdout.encoding), count) for text, count in chunks)
    elif _is_pipe(out):
        _widen_pipe(out)
        most = _PIPE_WRITE_BYTES
    elif moves and is_terminal(sys.stderr):
        chunks = progress.follow(chunks, moves)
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
    """A line that says how far a long run has come. Off a terminal, a new one now and then."""

    def __init__(self, out: TextIO, clock: Callable[[], float] = time.monotonic) -> None:
        self._out, self._clock = out, clock
        self._in_place = is_terminal(out)
        self._began = self._drawn = clock()
        self._width = 0

    def tell(self, line: str) -> None:
        if self._due():
            self._draw(line)

    def follow(self, chunks: Iterable[Chunk], total: int) -> Iterator[Chunk]:
        done = size = 0
        for text, moves in chunks:
            yield text, moves
            done, size = done + moves, size + len(text)
            if self._due():
                line = f"{100 * done // total}%, {size // 10**6:,} MB written"
                if done:
                    left = round(Fraction(self._drawn - self._began) * (total - done) / done)
                    line += f", {duration(Fraction(max(1, left)))} left"
                self._draw(line)

    def clear(self) -> None:
        if self._width:
            self._draw("")
            print(end="\r", file=self._out, flush=True)

    def _due(self) -> bool:
        now = self._clock()
        if due := now - self._drawn >= (_REDRAW_SECONDS if self._in_place else _LOG_SECONDS):
            self._drawn = now
        return due

    def _draw(self, line: str) -> None:
        if not self._in_place:
            print(line, file=self._out, flush=True)
            return
        with suppress(OSError):  # a line that wraps could not be drawn over
            line = line[: (os.get_terminal_size(self._out.fileno()).columns or 80) - 1]
        print(end="\r" + line.ljust(self._width), file=self._out, flush=True)
        self._width = len(line)
