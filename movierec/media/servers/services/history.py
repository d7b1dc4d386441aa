"""Handing a server's viewings and ratings to the importer, each only once.

Syncs and webhooks share one record of what was delivered. So they never both log a viewing, and
neither brings back what the member has deleted or undone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from movierec.core.jobs.models import JobState
from movierec.imports.corrections import follow_correction
from movierec.imports.formats.entries import ImportEntry
from movierec.imports.models import Import, ImportRow
from movierec.imports.services import import_entries
from movierec.media.servers.clients.values import RemoteFilm
from movierec.media.servers.models import Delivery
from movierec.media.servers.queries import asking_since
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.ratings.precedence import Score
from movierec.users.models import User

# A webhook gives the end of a play and a sync its start, perhaps on the day before.
SAME_VIEWING_SECONDS = 12 * 3600
LONGEST_PLAY_SECONDS = 48 * 3600  # with its pauses
SAME_RATING_SECONDS = 600
# More films than this on one day were ticked as watched, and their real dates are unknown.
MOST_FILMS_A_DAY = 12

Film = Facts | Delivery


@transaction.atomic
def deliver(
    *,
    user: User,
    source: str,
    name: str,
    films: Sequence[RemoteFilm],
    movies: Mapping[str, Movie],
    server_id: str,
    live: bool = False,
) -> Import | None:
    """Start an import of whatever is new in the films' history. Gives None if nothing is.

    `movies` has the catalogue's film for each remote id that has one. A webhook's event is `live`.
    """
    if not User.objects.select_for_update(no_key=True).filter(pk=user.pk, is_member=True):
        return None
    if not live:
        _follow_corrections(user, films, movies, server_id)
    record = DeliveryRecord(user, films, server_id)
    diary: dict[int, set[date]] = defaultdict(set)
    viewings = user.viewings.filter(movie__in=list(movies.values())) if live else user.viewings
    for movie_id, day in viewings.values_list("movie_id", "date"):
        diary[movie_id].add(day)
    films_a_day = Counter(_day(film.watched_at) for film in films if film.watched)
    entries: list[ImportEntry] = []
    for film in films:
        movie = movies.get(film.remote_id)
        logged = diary[movie.pk] if movie else set()
        entry = _entry(movie or film.facts, line=len(entries) + 1)
        earlier = record.of(film.facts)
        times = [each.time for each in earlier if not each.half_stars]
        if film.watched and _is_new_viewing(film, times):
            delivery = record.add(film, entry, film.watched_at)
            day = _day(film.watched_at)
            if film.ticked or not film.watched_at or films_a_day[day] > MOST_FILMS_A_DAY:
                entry.watched = True
                entry.activity.marks[MarkKind.SEEN] = 0
            elif not (_logged_by_hand(day, logged, times) or (film.maybe_unfinished and logged)):
                entry.activity.add_viewing(day)
                delivery.asks_for_rating = film.watched_at > asking_since()
        ratings = [Score(each.half_stars, each.time) for each in earlier if each.half_stars]
        if score := _new_score(film, ratings, live=live):
            record.add(film, entry, score.time, score.half_stars)
            entry.activity.score = score
        if entry.activity:
            entries.append(entry)
    job = None
    if entries:
        job = import_entries(user=user, source=source, name=name, entries=entries)
    record.save(job)
    return job


def _follow_corrections(
    user: User, films: Sequence[RemoteFilm], movies: Mapping[str, Movie], server_id: str
) -> None:
    """Where the server now takes a file for another film, what it delivered moves to that one."""
    by_item = {f"{server_id}/{film.remote_id}": film for film in films if film.remote_id in movies}
    for delivery in user.deliveries.filter(item__startswith=f"{server_id}/"):
        film = by_item.get(delivery.item)
        keys = set(_keys(delivery))
        if not film or (keys.intersection(_keys(film.facts)) and _same_film(film.facts, delivery)):
            continue
        # A server that was set up afresh gives old ids to other files, but has other times.
        time = film.rated_at if delivery.half_stars else film.watched_at
        if abs(time - delivery.time) <= LONGEST_PLAY_SECONDS:
            entry = _entry(movie := movies[film.remote_id], line=0)
            rows = ImportRow.objects.filter(job=delivery.job_id or 0, key=delivery.row_key)
            follow_correction(user=user, rows=rows, entry=entry, to=movie.pk)
            Delivery.objects.filter(pk=delivery.pk).update(**_names(film.facts), row_key=entry.key)


def forget_undone(*, user: User) -> None:
    """Let the next sync bring in again what the member took back by undoing an import."""
    user.deliveries.filter(job__undo=True).delete()


class DeliveryRecord:
    """A member's deliveries, found by a film's ids or else by its title and year."""

    def __init__(self, user: User, films: Sequence[RemoteFilm], server_id: str) -> None:
        self.user, self.server_id = user, server_id
        self.by_key: dict[object, list[Delivery]] = defaultdict(list)
        self.new: list[Delivery] = []
        # What a failed import held was never saved, so it is offered again.
        deliveries = user.deliveries.exclude(job__state=JobState.FAILED, job__undo=False)
        if len(films) == 1:
            facts = films[0].facts
            ids = Q(imdb_id=facts.imdb_id or 0) | Q(tmdb_id=facts.tmdb_id or 0)
            deliveries = deliveries.filter(ids | Q(title=facts.title))
        for delivery in deliveries:
            self._index(delivery)

    def of(self, film: Facts) -> list[Delivery]:
        found = [each for key in _keys(film) for each in self.by_key[key]]
        return [each for each in found if _same_film(film, each)]

    def add(
        self, film: RemoteFilm, entry: ImportEntry, time: int, half_stars: int | None = None
    ) -> Delivery:
        delivery = Delivery(
            user=self.user,
            **_names(film.facts),
            item=f"{self.server_id}/{film.remote_id}",
            half_stars=half_stars,
            time=time,
            row_key=entry.key,
        )
        self.new.append(delivery)
        self._index(delivery)
        return delivery

    def save(self, job: Import | None) -> None:
        for delivery in self.new:
            delivery.job = job
        Delivery.objects.bulk_create(self.new, batch_size=500)

    def _index(self, delivery: Delivery) -> None:
        for key in _keys(delivery):
            self.by_key[key].append(delivery)


def _keys(film: Film) -> list[object]:
    keys = {"imdb": film.imdb_id, "tmdb": film.tmdb_id, film.year: film.title}
    return [(kind, value) for kind, value in keys.items() if value]


def _same_film(one: Film, other: Film) -> bool:
    """For two that share a key. They are namesakes if they have ids and none of those agree."""
    pairs = [(one.imdb_id, other.imdb_id), (one.tmdb_id, other.tmdb_id)]
    agreements = [first == second for first, second in pairs if first and second]
    return any(agreements) or not agreements


def _entry(film: Facts | Movie, line: int) -> ImportEntry:
    return ImportEntry(
        "", line, title=film.title, year=film.year, imdb_id=film.imdb_id, tmdb_id=film.tmdb_id
    )


def _names(film: Facts) -> dict[str, object]:
    return {name: getattr(film, name) for name in ("title", "year", "imdb_id", "tmdb_id")}


def _is_new_viewing(film: RemoteFilm, earlier: Sequence[int]) -> bool:
    """A play that began before the last one was reported is that same play, paused."""
    if not film.watched_at or film.ticked or film.maybe_unfinished:
        return not earlier
    return all(film.watched_at > time + SAME_VIEWING_SECONDS for time in earlier)


def _logged_by_hand(day: date, logged: set[date], delivered: Iterable[int]) -> bool:
    """Whether the member has logged this viewing. A late film's date is easily one day out."""
    near = {day + timedelta(days=shift) for shift in (-1, 0, 1)} - set(map(_day, delivered))
    return not near.isdisjoint(logged)


def _new_score(film: RemoteFilm, earlier: Sequence[Score], *, live: bool) -> Score | None:
    """The film's rating, if the server has changed it. The importer keeps a newer one of ours."""
    if not film.half_stars:
        return None
    score = Score(film.half_stars, film.rated_at)
    last = max(reversed(earlier), key=lambda each: each.time, default=None)
    if score in earlier:
        return None
    if last and last.half_stars == score.half_stars:
        return score if score.time > last.time + SAME_RATING_SECONDS else None
    time = score.time
    if live and not time:
        time = max(int(timezone.now().timestamp()), last.time if last else 0) + 1
    return score._replace(time=time + 1 if time and last and time == last.time else time)


def _day(time: int) -> date:
    return timezone.localdate(datetime.fromtimestamp(time, UTC))
