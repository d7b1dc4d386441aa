"""A question as it was understood."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from filtering.asking.vocabulary import STOP_WORDS
from movierec.movies.titles import fold

SHORT = 14  # words. In a longer text, a genre or a year may be only a remark.

_TOKEN = re.compile(r"\d+[.,]\d(?!\d)|[^\W_]+(?:['’][^\W_]+)*|[,.;:!?()\[\]\"“”*<>&\n]")

Kind = Literal["film", "name", "genre", "country", "language", "mood", "limit"]


class Token(NamedTuple):
    text: str
    plain: str  # in lower case, without accents
    start: int

    @property
    def lower(self) -> str:
        """With its accents."""
        return self.text.lower().replace("’", "").replace("'", "")

    @property
    def is_word(self) -> bool:
        return self.plain[:1].isalnum()


@dataclass
class Part:
    """Some tokens that mean one thing."""

    kind: Kind
    # A film's position, the positions of features, a genre, names of countries, a language, a
    # mood's leanings, or the fields of `Filters` that a limit sets.
    value: Any
    tokens: range
    negated: bool = False
    hard: bool = False  # Whether it filters. Otherwise it only ranks.


@dataclass
class Question:
    text: str
    tokens: list[Token]
    parts: list[Part] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)  # the tokens of its parts
    negated: set[int] = field(default_factory=set)  # tokens
    recalls: bool = False  # It describes one film, which the member may have seen.

    @classmethod
    def of(cls, text: str) -> Question:
        text = unicodedata.normalize("NFC", text).strip()
        tokens = [Token(m[0], fold(m[0]).strip() or ".", m.start()) for m in _TOKEN.finditer(text)]
        return cls(text, tokens)

    @cached_property
    def is_short(self) -> bool:
        return sum(token.is_word for token in self.tokens) <= SHORT

    def add(self, kind: Kind, value: Any, tokens: range) -> None:
        self.parts.append(Part(kind, value, tokens))
        self.taken.update(tokens)

    def wanted(self, kind: Kind) -> list[Any]:
        return [part.value for part in self.parts if part.kind == kind and not part.negated]

    def free(self, *, negated: bool = False) -> list[int]:
        """The words that belong to no part."""
        return [
            n
            for n, token in enumerate(self.tokens)
            if token.is_word and n not in self.taken and (n in self.negated) == negated
        ]

    def telling(self, *, negated: bool = False) -> list[int]:
        """The free words, less the small ones."""
        return [n for n in self.free(negated=negated) if self.tokens[n].plain not in STOP_WORDS]

    def without(self, tokens: Iterable[int]) -> str:
        """The text with these tokens cut out."""
        letters = list(self.text)
        for token in (self.tokens[n] for n in tokens):
            letters[token.start : token.start + len(token.text)] = " " * len(token.text)
        text = re.sub(r"\s+-\s|\s+", " ", "".join(letters))
        return re.sub(r" ?,[ ,]*", ", ", text).strip(" ,-")
