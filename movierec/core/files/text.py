"""From bytes to clean text and numbers."""

import io
import re
import unicodedata
from typing import IO, TextIO

from movierec.core.files.errors import FileError, gettext_noop

# In order of trust: almost any bytes pass for cp1252, and few but UTF-8 pass for UTF-8.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Finding the encoding takes the whole file in memory, so a larger one has to be UTF-8.
LARGEST_SNIFFED = 32 * 2**20

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})+|( )\d{3}(?: \d{3})*)")


def open_text(stream: IO[bytes], name: str) -> TextIO:
    """A seekable binary stream as text, with every kind of line end read as a newline."""
    from charset_normalizer import from_bytes

    start = stream.read(LARGEST_SNIFFED + 1)
    stream.seek(0)
    encoding = "utf_8"
    if len(start) <= LARGEST_SNIFFED:
        matches = from_bytes(start, cp_isolation=ENCODINGS, threshold=10)
        if not matches:
            raise not_text(name)
        encoding = min((match.encoding for match in matches), key=ENCODINGS.index)
    return io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf_8" else encoding)


def not_text(name: str) -> FileError:
    return FileError(gettext_noop("%(file)s can’t be read as text. Save it as UTF-8."), file=name)


def tidy(text: str) -> str:
    """Without control characters or outer spaces, and with its accents composed."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).replace("\xa0", " ").strip()


def parse_number(text: str) -> float | None:
    """Read 4.5, 4,5, 4.5E0 or 1,234,567. Gives None for 1,234, which could be either."""
    text = unicodedata.normalize("NFKC", text).strip()
    if _THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    elif not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    return float(text) if len(text) < 40 and _NUMBER.fullmatch(text) else None
