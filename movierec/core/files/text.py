"""From bytes to clean text and numbers."""

import io
import re
import unicodedata
from typing import IO, TextIO

from movierec.core.files.errors import FileError, gettext_noop

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
# The encoding is found from this many bytes, which is more than any upload has.
SAMPLE_BYTES = 32 * 2**20

# Nearly any bytes decode as Windows-1252. These sequences show that the result is nonsense:
# UTF-8 that one stray byte has spoiled ("AmÃ©lie"), or a word in another alphabet ("Áðàò").
_GARBLED = re.compile(r"[ÂÃÐ][\xa0-¿‰‡€œ]|â€|á[º»]|ðŸ|[À-ÿ]{4}")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})+|( )\d{3}(?: \d{3})*)")


def open_text(stream: IO[bytes], name: str) -> TextIO:
    """Read a seekable binary stream as text, with every kind of line end read as a newline."""
    import chardet

    sample = stream.read(SAMPLE_BYTES)
    stream.seek(0)
    encoding = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS, no_match_encoding="utf-8"
    )["encoding"]
    if encoding is None:
        raise not_text(name)
    if encoding == "Windows-1252":
        _refuse_garbled(sample.decode(encoding, errors="replace"), name)
    return io.TextIOWrapper(stream, encoding)


def _refuse_garbled(text: str, name: str) -> None:
    if found := _GARBLED.search(text):
        message = gettext_noop(
            "%(file)s mixes text encodings, or has one that we can’t read: line %(line)s comes out"
            " as “%(value)s”. Save it as UTF-8."
        )
        before = text[: found.start()].split("\n")
        value = before[-1][-15:] + text[found.start() : found.end() + 15].splitlines()[0]
        raise FileError(message, file=name, line=len(before), value=tidy(value))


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
