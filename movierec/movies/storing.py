"""The rows that follow from a film's facts. Only `services` calls these, inside a transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from movierec.core import bulk
from movierec.movies.facts import FACT_COLUMNS, STATED_KINDS, Facts
from movierec.movies.indexing import indexed_words, search_text
from movierec.movies.models import (
    PEOPLE,
    CatalogueVersion,
    Feature,
    FeatureKind,
    Movie,
    MovieFeature,
    MovieWord,
    PersonWord,
    Title,
)
from movierec.movies.titles import title_key

COLUMNS = [*FACT_COLUMNS, "genres", "sort_key", "search_text", "changed_at"]


def movie_rows(films: Sequence[Facts]) -> list[tuple[Any, ...]]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return [
        (
            *(_plain(getattr(film, name)) for name in FACT_COLUMNS),
            json.dumps(film.features.get("genre", [])),
            title_key(film.title),
            search_text([film.title, *film.other_titles]),
            now,
        )
        for film in films
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date) else value


def advance_version() -> None:
    """Move `queries.catalogue_version`. It comes last, after the films and features are locked."""
    bulk.queue_for(Feature)
    if not CatalogueVersion.objects.update(number=F("number") + 1):
        CatalogueVersion.objects.create(pk=1, number=1)


def rewrite(films: Mapping[int, Facts], before: Mapping[int, Facts]) -> None:
    """Store the locked films' new facts. Titles and features stay put where they are the same."""
    rows = dict(zip(films, movie_rows(list(films.values())), strict=True))
    bulk.update(Movie, COLUMNS, [(*row, pk) for pk, row in rows.items()])
    differences = {pk: set(film.differences(before[pk])) for pk, film in films.items()}

    renamed = {pk: films[pk] for pk in films if differences[pk] & {"title", "other_titles"}}
    Title.objects.filter(movie_id__in=renamed).delete()
    MovieWord.objects.filter(movie_id__in=renamed).delete()
    index_titles(renamed, [rows[pk] for pk in renamed])

    relinked = {pk: films[pk] for pk in films if differences[pk] & {"year", "plot", *STATED_KINDS}}
    listed = list(Movie.objects.listed().filter(pk__in=relinked).values_list("pk", flat=True))
    old_counts = feature_counts(listed)
    MovieFeature.objects.filter(movie_id__in=relinked).delete()
    link_features(relinked)
    counts = feature_counts(listed)
    counts.subtract(old_counts)
    shift_counts(counts)
    advance_version()


def index_titles(films: Mapping[int, Facts], rows: bulk.Rows) -> None:
    key_at, text_at = COLUMNS.index("sort_key"), COLUMNS.index("search_text")
    titles, words = [], []
    for (pk, film), row in zip(films.items(), rows, strict=True):
        titles.append((pk, film.title, row[key_at], True))
        titles += [(pk, title, title_key(title), False) for title in film.other_titles]
        words += [(word, pk) for word in indexed_words(row[text_at])]
    bulk.insert(Title, ["movie_id", "text", "key", "main"], titles)
    bulk.insert(MovieWord, ["word", "movie_id"], words)


def link_features(films: Mapping[int, Facts]) -> Counter[int]:
    """Give the films their features. Returns what `feature_counts` then would."""
    links = [(pk, *feature) for pk, film in films.items() for feature in film.all_features()]
    names = defaultdict(set)
    for _pk, kind, name, _position in links:
        names[kind].add(name)
    ids = {kind: _ensure_features(kind, names[kind]) for kind in sorted(names)}
    rows = [(pk, ids[kind][name], position) for pk, kind, name, position in links]
    bulk.insert(MovieFeature, ["movie_id", "feature_id", "position"], rows)
    return Counter(ids[kind][name] for _, kind, name, _ in links if kind != FeatureKind.WORD.value)


def _ensure_features(kind: str, names: set[str]) -> dict[str, int]:
    bulk.queue_for(Feature)
    ids: dict[str, int] = {}
    for batch in bulk.batches(sorted(names), 10_000):
        ids.update(Feature.objects.filter(kind=kind, name__in=batch).values_list("name", "pk"))
    new = sorted(names - ids.keys())
    texts = [search_text([name]) if kind in PEOPLE else "" for name in new]
    rows = [(kind, name, text) for name, text in zip(new, texts, strict=True)]
    new_ids = bulk.insert_numbered(Feature, ["kind", "name", "search_text"], rows)
    words = [(w, pk) for pk, text in zip(new_ids, texts, strict=True) for w in indexed_words(text)]
    bulk.insert(PersonWord, ["word", "feature_id"], words)
    return ids | dict(zip(new, new_ids, strict=True))


def feature_counts(movie_ids: Sequence[int]) -> Counter[int]:
    """How many of these films have each feature, plot words aside."""
    links = MovieFeature.objects.filter(movie_id__in=movie_ids)
    rows = links.values_list("feature_id", "feature__kind")
    return Counter(pk for pk, kind in rows if kind != FeatureKind.WORD.value)


def shift_counts(changes: Mapping[int, int]) -> None:
    bulk.queue_for(Feature)
    by_change = defaultdict(list)
    for pk, change in changes.items():
        if change:
            by_change[change].append(pk)
    for change, ids in by_change.items():
        for batch in bulk.batches(ids, 10_000):
            count = Greatest(F("film_count") + change, 0)
            Feature.objects.filter(pk__in=batch).update(film_count=count)
