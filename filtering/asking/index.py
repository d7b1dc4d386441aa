"""What questions are answered from. Training builds it, and it is kept in the model's file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.asking.terms import content_words, key_of, name_key, term_of
from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import ABSENT, Content, Floats, Index, Ints
from filtering.engine.core.model import Arrays
from movierec.movies.titles import title_key, words

PEOPLE = ("director", "writer", "cast")
NAMED_KINDS = (*PEOPLE, "studio", "series")
WORDED_KINDS = ("genre", "keyword", "country", "setting", "studio", "series", "director")
LABELLED_KINDS = ("genre", "keyword", "country", "language")
SATURATION, LENGTH_NORM = 1.2, 0.5  # BM25's k1 and b
FEWEST_FILMS = {"director": 2, "writer": 6, "cast": 6}  # to be known by a surname alone

_SUBTITLE = re.compile(r": | - | and the | Part | Vol\b")
_COMPANY_WORDS = {"studio", "studios", "pictures", "animation", "films", "productions", "walt"}

Pairs = list[tuple[int, int]]  # a key, and its film or feature


class Texts(NamedTuple):
    """The words about each film and feature, in the order of the training data."""

    titles: Sequence[str]
    plots: Sequence[str]
    runtimes: Sequence[int]  # 0 where unknown
    for_adults: Sequence[bool]
    title_keys: Sequence[tuple[str, int]]  # each name of a film, and that film's position
    feature_names: Sequence[str]


def build_index(texts: Texts, content: Content, popularity: Floats, acclaim: Floats) -> Arrays:
    by_feature = content.features.T.tocsr()
    terms, weights = _bm25(texts, content)
    short_titles = [
        (title_key(found[0]), film)
        for film, title in enumerate(texts.titles)
        if len(found := _SUBTITLE.split(title, 1)) > 1
    ]
    titles = [(key_of(key), film) for key, film in [*texts.title_keys, *short_titles]]
    labelled = np.flatnonzero(np.isin(content.kinds, LABELLED_KINDS)).tolist()
    labels = [(key_of(f"{content.kinds[n]}:{texts.feature_names[n]}"), n) for n in labelled]
    reach = by_feature @ np.sqrt(popularity)
    by_feature.data[np.repeat(content.kinds == "word", np.diff(by_feature.indptr))] = 0
    by_feature.eliminate_zeros()
    names, surnames = _names(texts, content, np.diff(by_feature.indptr))
    return {
        "terms": terms,
        **pack("bm25", weights),
        **pack("by_feature", by_feature),
        **_table("title", titles, popularity),
        **_table("name", names + surnames, reach),
        **_table("surname", surnames, reach),
        **_table("label", labels, reach),
        "popularity": popularity,
        "acclaim": acclaim,
        "years": content.years,
        "for_adults": np.array(texts.for_adults, dtype=bool),
        "country_counts": np.diff(content.features[:, content.kinds == "country"].indptr),
        "runtimes": np.array(texts.runtimes, dtype=np.int32),
    }


class AskIndex:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays = {name: np.asarray(array) for name, array in arrays.items()}
        self.popularity: Floats = arrays["popularity"]
        self.years: Ints = arrays["years"]
        self.runtimes: Ints = arrays["runtimes"]
        self._terms = Index(arrays["terms"])
        self._bm25, self._by_feature = unpack(arrays, "bm25"), unpack(arrays, "by_feature")

    def __len__(self) -> int:
        return len(self.years)

    def look_up(self, table: str, keys: Sequence[int]) -> dict[int, list[int]]:
        """For each key that the table has, its films or features, the best known first."""
        known, values = self.arrays[f"{table}_keys"], self.arrays[f"{table}_values"]
        starts, ends = (np.searchsorted(known, keys, side) for side in ("left", "right"))
        found = np.flatnonzero(ends > starts).tolist()
        return {keys[n]: values[starts[n] : ends[n]].tolist() for n in found}

    def labelled(self, kind: str, *names: str) -> list[int]:
        """The features of this kind that have these names."""
        found = self.look_up("label", [key_of(f"{kind}:{name}") for name in names])
        return [features[0] for features in found.values()]

    def films_with(self, features: Sequence[int]) -> Ints:
        """A film comes once for each of the features that it has."""
        return _entries(self._by_feature, features)[0]

    def films_saying(self, word: str) -> Ints:
        return _entries(self._bm25, self._rows([word]))[0]

    def word_scores(self, some_words: Sequence[str]) -> Floats:
        """(films,): BM25."""
        films, weights = _entries(self._bm25, self._rows(some_words))
        return np.bincount(films, weights, len(self)).astype(np.float32)

    def _rows(self, some_words: Sequence[str]) -> list[int]:
        rows = self._terms.positions(list({term_of(word) for word in some_words}))
        return rows[rows != ABSENT].tolist()


def _entries(matrix: sparse.csr_array, rows: Sequence[int]) -> tuple[Ints, Floats]:
    spans = [slice(0), *(slice(matrix.indptr[row], matrix.indptr[row + 1]) for row in rows)]
    films = np.concatenate([matrix.indices[span] for span in spans])
    return films, np.concatenate([matrix.data[span] for span in spans])


def _bm25(texts: Texts, content: Content) -> tuple[Ints, sparse.csr_array]:
    """The terms, and terms × films."""
    worded = np.flatnonzero(np.isin(content.kinds, WORDED_KINDS))
    documents = [content_words(f"{t} {p}") for t, p in zip(texts.titles, texts.plots, strict=True)]
    documents += [content_words(texts.feature_names[n]) for n in worded.tolist()]
    term = {word: term_of(word) for word in set(chain.from_iterable(documents))}
    said = np.fromiter(map(term.__getitem__, chain.from_iterable(documents)), np.int64)
    terms, columns = np.unique(said, return_inverse=True)
    rows = np.repeat(np.arange(len(documents)), [len(each) for each in documents])
    places = rows.astype(np.int32), columns.astype(np.int32)
    counts = sparse.csr_array((np.ones(len(rows), "f"), places), (len(documents), len(terms)))
    films = len(texts.titles)
    counts = (counts[:films] + content.features[:, worded] @ counts[films:]).T.tocsr()
    lengths, frequencies = counts.sum(axis=0), np.diff(counts.indptr)
    norms = 1 + LENGTH_NORM * (lengths * films / max(lengths.sum(), 1) - 1)
    rarity = np.log1p((films - frequencies + 0.5) / (frequencies + 0.5))
    counts.data /= counts.data + SATURATION * norms[counts.indices]
    counts.data *= np.repeat(rarity, frequencies) * (SATURATION + 1)
    return terms, counts


def _names(texts: Texts, content: Content, film_counts: Ints) -> tuple[Pairs, Pairs]:
    """The names of people, studios and series, and the surnames of the better-known people."""
    named = np.isin(content.kinds, NAMED_KINDS) & (film_counts >= 2 - (content.kinds == "director"))
    names, surnames = [], []
    for n in np.flatnonzero(named).tolist():
        kind, parts = content.kinds[n], words(texts.feature_names[n])
        names.append((name_key(parts), n))
        if kind == "studio":
            names.append((name_key(part for part in parts if part not in _COMPANY_WORDS), n))
        elif film_counts[n] >= FEWEST_FILMS.get(kind, np.inf):
            surnames.append((name_key(parts[-1:]), n))
            if len(parts) > 2:  # De Niro
                surnames.append((name_key(parts[-2:]), n))
    return names, surnames


def _table(name: str, pairs: Pairs, fame: Floats) -> Arrays:
    keys, values = np.array(list(set(pairs)), dtype=np.int64).reshape(-1, 2).T
    order = np.lexsort((values, -fame[values], keys))
    return {f"{name}_keys": keys[order], f"{name}_values": values[order].astype(np.int32)}
