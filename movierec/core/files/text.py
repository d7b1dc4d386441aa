"""From bytes to clean text and numbers."""

import io
import re
import unicodedata
from typing import IO, TextIO

from movierec.core.files.errors import FileError, gettext_noop

# The encoding is found from this many bytes, which is more than any upload has.
SAMPLE_BYTES = 32 * 2**20

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})+|( )\d{3}(?: \d{3})*)")


def open_text(stream: IO[bytes], name: str) -> TextIO:
    """Read a seekable binary stream as text, with every kind of line end read as a newline."""
    import chardet

    sample = stream.read(SAMPLE_BYTES)
    stream.seek(0)
    found = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, encoding_era=chardet.EncodingEra.MODERN_WEB
    )
    if found["encoding"] is None:
        raise not_text(name)
    return io.TextIOWrapper(stream, found["encoding"])


def not_text(name: str) -> FileError:
    return FileError(gettext_noop("%(file)s can’t be read as text. Save it as UTF-8."), file=name)


def tidy(text: str) -> str:
    """Remove control characters and outer spaces, and compose accents."""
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
