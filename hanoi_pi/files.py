"""Files that people name: reading them without hanging, and replacing them without loss.

The installer imports this module before any library is there.
"""

import os
import re
import shutil
import stat
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

# With ascii among them, the library takes sound UTF-8 at once.
ENCODINGS = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 cp932 cp1252"
# Documents that an office suite or TextEdit saves in place of text.
DOCUMENT_MARKS = (b"PK\3\4", b"{\\rtf", b"%PDF")
LONGEST_TOKEN = 4096


class FileError(ValueError):
    """The message is the cause alone, without the path."""


class TokenError(ValueError):
    """No message may repeat the token."""


def open_file(path: Path) -> BinaryIO:
    """Opening a pipe would wait for a writer, and a device may never end."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            return path.open("rb")
    except FileNotFoundError:
        if os.path.exists(twin := f"{path}.txt"):  # noqa: PTH110 (never raises)
            raise FileError(
                f"no such file, but there is {Path(twin).name}: the editor added a hidden .txt "
                f"ending. Show file name extensions, and rename it to {path.name}."
            ) from None
        raise FileError("no such file.") from None
    except OSError as error:
        raise FileError(f"{error.strerror}.") from None
    raise FileError(f"it is a {'folder' if stat.S_ISDIR(mode) else 'pipe or device'}, not a file.")


def read_file(path: Path, limit: int = 1_000_000) -> bytes:
    try:
        with open_file(path) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FileError(f"{error.strerror}.") from None
    if len(data) > limit:
        size = f"{limit} bytes" if limit % 10**6 else f"{limit // 10**6} MB"
        raise FileError(f"it is larger than {size}, so it cannot be the right file.")
    return data


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Japanese always has such bytes. Without them, "São" would pass for a rare kanji.
    encodings = ENCODINGS if re.search(rb"[\x80-\xdf]", data) else ENCODINGS.replace("cp932", "")
    # A short file with a few foreign words is neither orderly nor in any one language.
    readings = from_bytes(
        data,
        cp_isolation=encodings.split(),
        threshold=100.0,
        language_threshold=1.0,
        preemptive_behaviour=False,
    )
    # By its order, a text with many arrows in it would be Windows-1252.
    utf_8 = (each for each in readings if each.encoding == "utf_8" and b"\0" not in data)
    # A tie, as for a lone £, goes to the first by name: Windows-1252 before Shift_JIS.
    best = next(utf_8, min(sorted(readings, key=lambda each: each.encoding), default=None))
    if best is None or "\0" in str(best) or data.startswith(DOCUMENT_MARKS):
        raise FileError("this is not plain text. Save it again as plain text in UTF-8.")
    return best.encoding


def decode(data: bytes) -> str:
    """The text, however an editor saved it, with plain line ends."""
    text = data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")
    return re.sub("(?<!\r)\r++\n|\r", "\n", text).removesuffix("\x1a")


def read_token(path: Path) -> str:
    try:
        token = decode(read_file(path, LONGEST_TOKEN)).strip()
    except FileError as error:
        raise TokenError(f"Cannot read the token file {path}: {error}") from None
    if not (token and token.isascii() and token.isprintable()):
        raise TokenError(f"The token file {path} must hold one line of ASCII characters.")
    return token


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """A power cut leaves either the old file or the new. Without `mode`, the old one's is kept."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device must not be replaced
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            with suppress(OSError):  # there may be no old file, and FAT has no modes
                draft.chmod(mode) if mode else shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@dataclass(frozen=True)
class Mount:
    kind: str
    read_only: bool

    @property
    def forgets(self) -> bool:
        """Whether what is written there is gone at the next boot."""
        return self.kind in ("overlay", "tmpfs")


def mount_of(path: Path, root: Path = Path("/")) -> Mount:
    found = Mount("unknown", read_only=False)
    try:
        table = (root / "proc/mounts").read_text(errors="replace")
    except OSError:
        return found
    depth = 0
    for line in table.splitlines():
        _, place, kind, options, *_ = line.split(" ")
        point = PurePosixPath(place.replace("\\040", " "))
        # Of two mounts on one point, the later hides the earlier.
        if PurePosixPath(path).is_relative_to(point) and len(point.parts) >= depth:
            found, depth = Mount(kind, "ro" in options.split(",")), len(point.parts)
    return found
