"""Every change to the catalogue. Each keeps a film's titles, features and search words in step."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.movies import bulk
from movierec.movies.facts import Facts
from movierec.movies.indexing import indexed_words, search_text
from movierec.movies.models import (
    PEOPLE,
    Feature,
    FeatureKind,
    Movie,
    MovieFeature,
    MovieWord,
    PersonWord,
    Title,
)
from movierec.movies.queries import facts_of, references
from movierec.movies.titles import title_key

COLUMNS = [
    *("title", "year", "runtime", "plot", "imdb_id", "tmdb_id"),
    *("genres", "sort_key", "search_text", "changed_at"),
]


def add_movie(*, facts: Facts, listed: bool = True) -> Movie:
    return Movie.objects.get(pk=add_movies(films=[facts], listed=listed)[0])


def add_movies(*, films: Sequence[Facts], listed: bool = True) -> list[int]:
    """Add the films without looking for duplicates, and give their ids in the same order."""
    cleaned = [_checked(facts) for facts in films]
    added: list[int] = []
    for batch in bulk.batches(cleaned):
        with bulk.turn():
            rows = [(*row, listed) for row in _rows(batch)]
            ids = bulk.insert_numbered(Movie, [*COLUMNS, "listed"], rows)
            by_id = dict(zip(ids, batch, strict=True))
            _index(by_id, rows)
            _count_films(_link_features(by_id))
        added += ids
    return added


def complete_movies(*, facts: Mapping[int, Facts]) -> int:
    """Fill the films' blanks and add titles and features. Gives how many films changed."""
    return _revise(facts, Facts.completed_by)


def correct_movies(*, facts: Mapping[int, Facts]) -> int:
    """Put what is stated in place of what the films have. Gives how many films changed."""
    return _revise(facts, Facts.corrected_by)


def edit_movie(*, movie: Movie, facts: Facts) -> Movie:
    """Make these the film's facts, dropping any others."""
    _revise({movie.pk: facts}, lambda old, new: new)
    if (movie.imdb_id, movie.tmdb_id) != (facts.imdb_id, facts.tmdb_id):
        drop_artwork(movies=Movie.objects.filter(pk=movie.pk))
    return Movie.objects.get(pk=movie.pk)


def confirm_movies(*, facts: Mapping[int, Facts]) -> None:
    """List films that members brought, with a trusted source's facts in place of theirs."""
    _revise(facts, lambda old, new: Facts(old.title, old.year).corrected_by(new))
    set_listed(movie_ids=facts.keys(), listed=True)


def drop_artwork(*, movies: QuerySet[Movie]) -> None:
    movies.update(tmdb_poster="", tmdb_plot="", tmdb_fetched_at=None)


def set_listed(*, movie_ids: Collection[int], listed: bool) -> None:
    for batch in bulk.batches(sorted(movie_ids)):
        with bulk.turn():
            movies = Movie.objects.filter(pk__in=batch).exclude(listed=listed)
            if movies.update(listed=listed, changed_at=timezone.now()):
                _count_films(_feature_ids(batch))


def delete_movies(*, movie_ids: Collection[int]) -> None:
    """Delete the films and all that refers to them, members' ratings included."""
    for batch in bulk.batches(sorted(movie_ids), 500):
        with bulk.turn():
            features = _feature_ids(batch)
            Movie.objects.filter(pk__in=batch).only("pk").delete()
            _count_films(features)


@transaction.atomic
def delete_unused_movies(*, movie_ids: Collection[int]) -> int:
    """Delete those of the films that no person and no data set refers to. Gives how many."""
    # The full lock keeps out a new comment or mark, as well as a rating.
    locked = Movie.objects.filter(pk__in=movie_ids).order_by("pk").select_for_update()
    movies = Movie.objects.filter(pk__in=list(locked.values_list("pk", flat=True)))
    for link in references():
        movies = movies.exclude(
            Exists(link.model._base_manager.filter(**{link.name: OuterRef("pk")}))
        )
    unused = list(movies.values_list("pk", flat=True))
    delete_movies(movie_ids=unused)
    return len(unused)


def _checked(facts: Facts) -> Facts:
    facts = facts.cleaned()
    if not facts.title:
        raise ValidationError({"title": _("A film needs a title.")})
    return facts


def _revise(given: Mapping[int, Facts], combine: Callable[[Facts, Facts], Facts]) -> int:
    count = 0
    for batch in bulk.batches(sorted(given), 1000):
        with bulk.turn():
            changed = {
                pk: new
                for pk, old in facts_of(batch, lock=True).items()
                if (new := _checked(combine(old, given[pk].cleaned()))) != old
            }
            if not changed:
                continue
            former = _feature_ids(list(changed))
            for model in (Title, MovieWord, MovieFeature):
                model._default_manager.filter(movie_id__in=changed).delete()
            rows = _rows(list(changed.values()))
            bulk.update(Movie, COLUMNS, [(*r, pk) for r, pk in zip(rows, changed, strict=True)])
            _index(changed, rows)
            _count_films(former | _link_features(changed))
        count += len(changed)
    return count


def _rows(films: Sequence[Facts]) -> list[tuple[Any, ...]]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return [
        (
            *(film.title, film.year, film.runtime, film.plot, film.imdb_id, film.tmdb_id),
            json.dumps(film.features.get("genre", [])),
            title_key(film.title),
            search_text([film.title, *film.other_titles]),
            now,
        )
        for film in films
    ]


def _index(films: Mapping[int, Facts], rows: bulk.Rows) -> None:
    key_at, text_at = COLUMNS.index("sort_key"), COLUMNS.index("search_text")
    titles, words = [], []
    for (pk, film), row in zip(films.items(), rows, strict=True):
        titles.append((pk, film.title, row[key_at], True))
        titles += [(pk, title, title_key(title), False) for title in film.other_titles]
        words += [(word, pk) for word in indexed_words(row[text_at])]
    bulk.insert(Title, ["movie_id", "text", "key", "main"], titles)
    bulk.insert(MovieWord, ["word", "movie_id"], words)


def _link_features(films: Mapping[int, Facts]) -> set[int]:
    """Give the films their features. Returns the ids of those that keep a count of films."""
    links = [(pk, *feature) for pk, film in films.items() for feature in film.all_features()]
    names = defaultdict(set)
    for _pk, kind, name, _position in links:
        names[kind].add(name)
    ids = {kind: _ensure_features(kind, names[kind]) for kind in sorted(names)}
    rows = [(pk, ids[kind][name], position) for pk, kind, name, position in links]
    bulk.insert(MovieFeature, ["movie_id", "feature_id", "position"], rows)
    return {pk for kind in ids if kind != FeatureKind.WORD for pk in ids[kind].values()}


def _ensure_features(kind: str, names: set[str]) -> dict[str, int]:
    _queue_for_features()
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


def _feature_ids(movie_ids: Sequence[int]) -> set[int]:
    links = MovieFeature.objects.filter(movie_id__in=movie_ids)
    return set(links.exclude(feature__kind=FeatureKind.WORD).values_list("feature_id", flat=True))


def _count_films(feature_ids: set[int]) -> None:
    _queue_for_features()
    links = MovieFeature.objects.filter(feature=OuterRef("pk"), movie__listed=True)
    count = Subquery(links.values("feature").annotate(films=Count("*")).values("films"))
    for batch in bulk.batches(sorted(feature_ids), 10_000):
        Feature.objects.filter(pk__in=batch).update(film_count=Coalesce(count, 0))


def _queue_for_features() -> None:
    """One writer of features at a time, so that two never add the same name."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [Feature._meta.db_table])
