"""Finding the film behind a cinema's listing, such as "Kids Club: Flow (3D) + intro".

The first reading of it that names a film decides. No film is better than a wrong one.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from movierec.core.bulk import batches
from movierec.movies.matching.billing import NOTE, YEAR, Reading, read_title
from movierec.movies.matching.identity import years_agree
from movierec.movies.models import FeatureKind, MovieFeature, Title
from movierec.movies.titles import fold, title_key, words

# Of namesakes, a cinema shows the new one, or else the one that is both known and admired.
# The odds of each are its popularity, times these.
ODDS_A_STAR = 8.0  # for each star of acclaim
ODDS_IF_NEW = 30.0
ODDS_IF_MAIN_TITLE = 4.0
ODDS_IF_SAME_WORDS = 1000.0  # Room is not The Room, though they share a key.
SURE_ODDS = 2.5  # against all its namesakes together
RUNTIME_RATIOS = 0.92, 1.15  # of a listing's length, which may count the adverts, to its film's
# An old film gets this many screenings only if it is famous. Otherwise they are of a new namesake.
LONG_RUN, YEARS_UNTIL_OLD, FAMOUS = 5, 3, 100_000
KNOWN_BY_A_SHORT_NAME = 10_000  # votes

_REVIVAL = re.compile(r"anniversary|restor|remaster|re-?(?:issue|release)|classic|throwback", re.I)
_SUBTITLE = re.compile(r": | - | or[:,]? (?=[A-Z(])|, (?=\d)")
_RUNTIME = re.compile(
    r"(?:runtime|running time|duration|dauer|duraci[oó]n|dur[ée]e)\W+"
    r"(?:(\d) ?h\w* ?)?(?:(\d{1,3}) ?m)?",
    re.I,
)


class Listing(NamedTuple):
    title: str
    description: str
    year: int  # of the screening


class Candidate(NamedTuple):
    pk: int
    text: str  # the title that it was found under
    main: bool
    year: int | None
    runtime: int | None
    popularity: int
    acclaim: float


class Maker(NamedTuple):
    name: str  # folded
    directs: bool  # or else writes


def match_listings(listings: Sequence[Listing]) -> list[int | None]:
    """The id of each listing's film, or None."""
    readings = {title: read_title(title) for title in {each.title for each in listings}}
    keys = {key for found in readings.values() for r in found for key in (r.key, *r.rivals)}
    films, shortened = _films_by_key(keys), _films_by_short_key(keys)
    makers = _makers(
        {film.pk for found in [*films.values(), *shortened.values()] for film in found}
    )
    runs = Counter(each.title for each in listings)
    matches = {
        each: _match(each, runs[each.title], readings[each.title], films, shortened, makers)
        for each in set(listings)
    }
    return [matches[each] for each in listings]


def _match(
    listing: Listing,
    screenings: int,
    readings: Sequence[Reading],
    films: Mapping[str, list[Candidate]],
    shortened: Mapping[str, list[Candidate]],
    makers: Mapping[int, list[Maker]],
) -> int | None:
    year, runtime = _year(listing), _runtime(listing.description)
    for titles, reading in product([films, shortened], readings):
        if not (found := titles.get(reading.key)):
            continue
        if any(film not in found for key in reading.rivals for film in films.get(key, [])):
            return None
        found = found + shortened.get(reading.key, []) if year else found
        found = [film for film in found if years_agree(film.year, year)]
        if named := [f for f in found if any(_names(listing, each) for each in makers[f.pk])]:
            return _likeliest(named, listing, reading)
        if reading.needs_maker:
            continue
        # A new Smurfs, which the catalogue may lack, is not The Smurfs.
        if not year and len(words(reading.name)) <= 2:
            found = [f for f in found if words(f.text) != ["the", *words(reading.name)]]
        if screenings >= LONG_RUN and not (year or _REVIVAL.search(listing.title)):
            old = listing.year - YEARS_UNTIL_OLD
            found = [f for f in found if f.popularity >= FAMOUS or not f.year or f.year > old]
        if runtime and not NOTE.search(listing.title):  # A talk or another cut changes the length.
            found = [film for film in found if _lasts(film, runtime)]
        return _likeliest([film for film in found if film.year == year] or found, listing, reading)
    return None


def _likeliest(found: Sequence[Candidate], listing: Listing, reading: Reading) -> int | None:
    odds: dict[int, float] = defaultdict(float)
    for film in found:
        is_new = (film.year or 0) >= listing.year - 1 and not _REVIVAL.search(listing.title)
        weight = (film.popularity + 1) * math.pow(ODDS_A_STAR, film.acclaim or 3)
        weight *= (ODDS_IF_NEW if is_new else 1) * (ODDS_IF_MAIN_TITLE if film.main else 1)
        weight *= ODDS_IF_SAME_WORDS if words(film.text) == words(reading.name) else 1
        odds[film.pk] = max(odds[film.pk], weight)
    best = max(odds, key=odds.__getitem__, default=None)
    return best if best and odds[best] >= SURE_ODDS * (sum(odds.values()) - odds[best]) else None


def _names(listing: Listing, maker: Maker) -> bool:
    """A writer counts only as in "Stoker's Dracula", since remakes and sequels share them."""
    owners = re.findall(r"(\w+)['’]s\s", listing.title)
    directs = maker.directs and maker.name in fold(f"{listing.title} {listing.description}")
    return directs or maker.name.rpartition(" ")[2] in map(fold, owners)


def _lasts(film: Candidate, minutes: int) -> bool:
    return not film.runtime or RUNTIME_RATIOS[0] <= minutes / film.runtime <= RUNTIME_RATIOS[1]


def _year(listing: Listing) -> int | None:
    """From its title, or from the first line of its description."""
    match = YEAR.search(listing.title) or YEAR.search(listing.description.partition("\n")[0][:150])
    return int(match[1] or match[2]) if match else None


def _runtime(description: str) -> int:
    match = _RUNTIME.search(description)
    return 60 * int(match[1] or 0) + int(match[2] or 0) if match else 0


def _films_by_key(keys: set[str]) -> dict[str, list[Candidate]]:
    found = defaultdict(list)
    for batch in batches(sorted(keys - {""})):
        for key, film in _titles(key__in=batch):
            found[key].append(film)
    return found


def _films_by_short_key(keys: set[str]) -> dict[str, list[Candidate]]:
    """Well-known films under a part of their title: Dr. Strangelove, or The Two Towers."""
    found = defaultdict(list)
    for _, film in _titles(main=True, movie__popularity__gte=KNOWN_BY_A_SHORT_NAME):
        head, *rest = _SUBTITLE.split(film.text)
        names = [head, f"{head} {rest[-1]}"] if rest else []
        names += [tail for tail in rest[-1:] if len(words(tail)) >= 3]
        for name in names:
            if (key := title_key(name)) in keys:
                found[key].append(film._replace(text=name))
    return found


def _titles(**conditions: object) -> list[tuple[str, Candidate]]:
    titles = Title.objects.filter(movie__listed=True, movie__is_series=False, **conditions)
    fields = ["movie_id", "text", "main", *(f"movie__{name}" for name in Candidate._fields[3:])]
    return [(key, Candidate(*film)) for key, *film in titles.values_list("key", *fields)]


def _makers(movie_ids: set[int]) -> dict[int, list[Maker]]:
    kinds = [FeatureKind.DIRECTOR, FeatureKind.WRITER]
    links = MovieFeature.objects.filter(feature__kind__in=kinds)
    found = defaultdict(list)
    for batch in batches(sorted(movie_ids)):
        rows = links.filter(movie__in=batch).values_list("movie", "feature__name", "feature__kind")
        for pk, name, kind in rows:
            found[pk].append(Maker(fold(name), kind == FeatureKind.DIRECTOR))
    return found
