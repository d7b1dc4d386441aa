"""The rows that follow from a film's facts. Only `services` calls these, inside a transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from movierec.core import bulk
from movierec.core.sql import fetch, ids_in
from movierec.movies.facts import FACT_COLUMNS, STATED_KINDS, Facts
from movierec.movies.indexing import indexed_words, search_text
from movierec.movies.models import (
    PEOPLE,
    CatalogueVersion,
    Feature,
    Movie,
    MovieFeature,
    MovieWord,
    PersonWord,
    Title,
)
from movierec.movies.titles import title_key

COLUMNS = [*FACT_COLUMNS, "genres", "sort_key", "search_text", "changed_at", "source_digest"]


def insert(films: Sequence[Facts], *, listed: bool) -> list[int]:
    rows = [(*row, listed) for row in _movie_rows(films)]
    ids = bulk.insert_numbered(Movie, [*COLUMNS, "listed"], rows)
    by_id = dict(zip(ids, films, strict=True))
    _index_titles(by_id, rows)
    _link_features(by_id, listed=by_id if listed else ())
    advance_version()
    return ids


def rewrite(films: Mapping[int, Facts], before: Mapping[int, Facts]) -> None:
    """Store the locked films' new facts. Titles and features stay put where they are the same."""
    rows = dict(zip(films, _movie_rows(list(films.values())), strict=True))
    bulk.update(Movie, COLUMNS, [(*row, pk) for pk, row in rows.items()])
    differences = {pk: set(film.differences(before[pk])) for pk, film in films.items()}

    renamed = {pk: films[pk] for pk in films if differences[pk] & {"title", "other_titles"}}
    Title.objects.filter(movie_id__in=renamed).delete()
    MovieWord.objects.filter(movie_id__in=renamed).delete()
    _index_titles(renamed, [rows[pk] for pk in renamed])

    relinked = {pk: films[pk] for pk in films if differences[pk] & {"year", *STATED_KINDS}}
    listed = set(Movie.objects.listed().filter(pk__in=relinked).values_list("pk", flat=True))
    count_features(listed, -1)
    MovieFeature.objects.filter(movie_id__in=relinked).delete()
    _link_features(relinked, listed=listed)
    advance_version()


def advance_version() -> None:
    """Move `queries.catalogue_version`. It comes last, after the films and features are locked."""
    bulk.queue_for(Feature)
    if not CatalogueVersion.objects.update(number=F("number") + 1):
        CatalogueVersion.objects.create(pk=1, number=1)


def count_features(movie_ids: Collection[int], step: int) -> None:
    """Add these films to their features' `film_count`, or with a step of -1 take them off."""
    links = MovieFeature.objects.filter(movie_id__in=movie_ids).values_list("feature", flat=True)
    _shift_counts({pk: step * count for pk, count in Counter(links).items()})


def _movie_rows(films: Sequence[Facts]) -> list[tuple[Any, ...]]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return [
        (
            *[_plain(getattr(film, name)) for name in FACT_COLUMNS],
            json.dumps(film.features.get("genre", [])),
            title_key(film.title),
            search_text([film.title, *film.other_titles]),
            now,
            None,
        )
        for film in films
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date) else value


def _index_titles(films: Mapping[int, Facts], rows: bulk.Rows) -> None:
    key_at, text_at = COLUMNS.index("sort_key"), COLUMNS.index("search_text")
    titles, words = [], []
    for (pk, film), row in zip(films.items(), rows, strict=True):
        titles.append((pk, film.title, row[key_at], True))
        titles += [(pk, title, title_key(title), False) for title in film.other_titles]
        words += [(word, pk) for word in indexed_words(row[text_at])]
    bulk.insert(Title, ["movie_id", "text", "key", "main"], titles)
    bulk.insert(MovieWord, ["word", "movie_id"], words)


def _link_features(films: Mapping[int, Facts], listed: Collection[int]) -> None:
    """Give the films their features. Those of the `listed` ones are counted."""
    by_kind: dict[str, dict[int, Sequence[str]]] = defaultdict(dict)
    for pk, film in films.items():
        for kind, names in film.stored_features().items():
            by_kind[kind][pk] = names
    rows = []
    for kind, named in sorted(by_kind.items()):
        counts = Counter([name for pk in named if pk in listed for name in named[pk]])
        ids = _ensure_features(kind, set().union(*named.values()), counts)
        rows += [(pk, ids[name], at) for pk in named for at, name in enumerate(named[pk])]
    bulk.insert(MovieFeature, ["movie_id", "feature_id", "position"], rows)


def _ensure_features(kind: str, names: set[str], counts: Counter[str]) -> dict[str, int]:
    """The id for each name. Missing features are added, and all gain their `counts` of films."""
    bulk.queue_for(Feature)
    ids: dict[str, int] = {}
    for batch in bulk.batches(sorted(names), 10_000):
        marks = ", ".join(["%s"] * len(batch))
        sql = f"SELECT name, id FROM {Feature._meta.db_table} WHERE kind = %s AND name IN ({marks})"
        ids.update(fetch(sql, [kind, *batch]))
    _shift_counts({pk: counts[name] for name, pk in ids.items()})
    new = sorted(names - ids.keys())
    texts = [search_text([name]) for name in new] if kind in PEOPLE else [""] * len(new)
    rows = [(kind, name, text, counts[name]) for name, text in zip(new, texts, strict=True)]
    new_ids = bulk.insert_numbered(Feature, ["kind", "name", "search_text", "film_count"], rows)
    words = [(w, pk) for pk, text in zip(new_ids, texts, strict=True) for w in indexed_words(text)]
    bulk.insert(PersonWord, ["word", "feature_id"], words)
    return ids | dict(zip(new, new_ids, strict=True))


def _shift_counts(changes: Mapping[int, int]) -> None:
    bulk.queue_for(Feature)
    by_change = defaultdict(list)
    for pk, change in changes.items():
        if change:
            by_change[change].append(pk)
    for change, ids in by_change.items():
        Feature.objects.filter(pk__in=ids_in(ids)).update(
            film_count=Greatest(F("film_count") + change, 0)
        )
