"""How a text becomes the numbers that the index is searched by."""

import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from filtering.asking.vocabulary import STOP_WORDS
from movierec.movies.titles import words

_stemmer, _one_at_a_time = Stemmer.Stemmer("english"), threading.Lock()


def key_of(text: str) -> int:
    """CRC-32 alone would confuse a few of the million n-grams that are ever looked up."""
    data = text.encode()
    return zlib.crc32(data) << 31 ^ zlib.adler32(data)


@lru_cache(maxsize=4096)
def term_of(word: str) -> int:
    """The same for "relives" and "reliving"."""
    with _one_at_a_time:
        return key_of(_stemmer.stemWord(word))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def name_key(parts: Iterable[str]) -> int:
    return key_of("".join(parts))
