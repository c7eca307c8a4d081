"""Bytes to text, however an editor saved them."""

import codecs
import re

# UTF-32's mark begins with UTF-16's, so it comes first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
NO_TEXT = "this is not plain text. Save it again as plain text in UTF-8."
# Documents that an office suite or TextEdit saves in place of text.
DOCUMENT_MARKS = (b"PK\3\4", b"{\\rtf", b"%PDF")


def decode(data: bytes) -> str:
    """The text, with plain line ends."""
    if data.startswith(DOCUMENT_MARKS):
        raise ValueError(NO_TEXT)
    text = _decoded(data)
    if "\0" in text:
        raise ValueError(NO_TEXT)
    return re.sub("\r+\n|\r", "\n", text).removesuffix("\x1a")


def _decoded(data: bytes) -> str:
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return data[len(mark) :].decode(encoding, errors="replace")
    for encoding in _guesses(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")


def _guesses(data: bytes) -> tuple[str, ...]:
    if b"\0" in data:
        return ("utf-16-be",) if data[0::2].count(0) > data[1::2].count(0) else ("utf-16-le",)
    # Western text can pass for Shift_JIS, but its accents come singly, amid plain letters.
    japanese = re.search(rb"[\x81-\x83]|[\x80-\xff]{2}.?[\x80-\xff]|[\x88-\x90][\x80-\xff]", data)
    return ("utf-8", "cp932", "cp1252") if japanese else ("utf-8", "cp1252", "cp932")
