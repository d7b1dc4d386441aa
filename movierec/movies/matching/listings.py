"""Finding the film behind a cinema's listing, such as "Kids Club: Flow (3D) + intro".

A listing is read in several ways, from the whole of it to the barest title, and the first reading
that names a film decides. No film is better than a wrong one.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from movierec.core.bulk import batches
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
MOST_PARTS = 5

_NO_FILM = re.compile(
    r"\b(?:quiz|trivia|karaoke|bingo|workshop|marathon|all[- ]nighter|trilogy|back[- ]to[- ]back"
    r"|(?:double|triple)[- ](?:bill|feature)|doppelvorstellung|doble programa"
    r"|nt live|national theatre|met opera|royal (?:ballet|opera)|rbo|roh|rsc live|bolshoi)\b",
    re.I,
)
# Words that are about a screening, and not about its film.
_NOTE = re.compile(
    r"\b(?:\d+ ?mm|[234]dx?|[24]k|imax|digital|dubbed|sub(?:bed|titled|titles)|om[ue]|ov"
    r"|\d+(?:st|nd|rd|th)|anniversary|restor(?:ation|ed)|remaster(?:ed)?|re-?(?:issue|release)"
    r"|(?:director'?s|final|extended|theatrical|original) (?:cut|version)|uncut|version"
    r"|(?:special|extended) edition|q ?(?:&|and|\+) ?a|intro(?:duction|duced)?|discussion|panel"
    r"|sing-? ?a-?long"
    r"|previews?|premiere|screenings?|(?:uk|us) tour|live (?:score|music|organ|on stage)|in person"
    r"|con m[uú]sica|sold out)\b",
    re.I,
)
_STRAND = re.compile(
    r"\b(?:club|presents?|previews?|premiere|screenings?|matinee|festival|season|classics?"
    r"|throwback|members?|relaxed|kids|family|seniors?|cinema|films?)\b",
    re.I,
)
_REVIVAL = re.compile(r"anniversary|restor|remaster|re-?(?:issue|release)|classic|throwback", re.I)
_YEAR = re.compile(r"[(\[]((?:19|20)\d\d)(?:,[^)\]]*)?[)\]]|[-–,] ((?:19|20)\d\d)(?: version)?$")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_LEAD = re.compile(r":\s*|\s[-–—|]\s|\s(?:presents?|presenta)\b[:.\s]*|^sing-a-long-a\s", re.I)
_TAIL = re.compile(r"\s*:\s|\s[-–—|]\s|\s(?:with|in|on)\s", re.I)
_PLUS = re.compile(r"\s(?:\+|/|plus|followed by)\s", re.I)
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


class Reading(NamedTuple):
    name: str
    # Keys of what was cut away. If one names another film, this is its sequel or a double bill.
    rivals: tuple[str, ...] = ()
    needs_director: bool = False  # It counts only if the listing names the film's director.

    @property
    def key(self) -> str:
        return title_key(self.name)


def match_listings(listings: Sequence[Listing]) -> list[int | None]:
    """The id of each listing's film, or None."""
    readings = {title: list(_readings(title)) for title in {each.title for each in listings}}
    keys = {key for found in readings.values() for r in found for key in (r.key, *r.rivals)}
    films = _films_by_key(keys)
    directors = _directors({film.pk for found in films.values() for film in found})
    matches = {each: _match(each, readings[each.title], films, directors) for each in set(listings)}
    return [matches[each] for each in listings]


def _readings(title: str) -> Iterator[Reading]:
    title = title.replace("’", "'")
    yield Reading(title)
    bare = " ".join(_BRACKETS.sub("", _YEAR.sub("", title)).split())
    yield Reading(bare)
    if _NO_FILM.search(title):
        return
    first, *extras = _PLUS.split(bare)
    others = tuple(title_key(extra) for extra in extras if not _NOTE.search(extra))
    starts = [(0, ""), *((cut.end(), cut[0]) for cut in _LEAD.finditer(first))][:MOST_PARTS]
    for start, cut in starts:
        lead = first[: start - len(cut)]
        rivals = (title_key(lead),) if lead and not _STRAND.search(lead + cut) else ()
        yield Reading(bare[start:], rivals)
        for name in _without_notes(first[start:]):
            yield Reading(name, rivals + others)
    for original in _BRACKETS.findall(_PLUS.split(title)[0])[:MOST_PARTS]:
        # One word alone is as likely a language or a format.
        if " " in original.strip() and not (_NOTE.search(original) or _STRAND.search(original)):
            yield Reading(original, others)
    for name in [first.partition("'s ")[2], first.partition(":")[0]]:
        yield Reading(name, others, needs_director=True)


def _without_notes(text: str) -> Iterator[str]:
    """The text, and then the text up to where a note on the screening begins."""
    yield text
    for note in list(_NOTE.finditer(text))[:MOST_PARTS]:
        names_a_strand = ":" in text[note.end() :]
        if (before := text[: note.start()].strip()) and not names_a_strand:
            yield before
            cuts = [cut.start() for cut in _TAIL.finditer(before + " ") if cut.start()]
            # What follows a colon may be a sequel's subtitle, unless it is all the note's.
            if cuts and not re.match(r"\s*:\s*(?!the$)\w", before[cuts[-1] :], re.I):
                yield before[: cuts[-1]]


def _match(
    listing: Listing,
    readings: Sequence[Reading],
    films: Mapping[str, list[Candidate]],
    directors: Mapping[int, list[str]],
) -> int | None:
    year, runtime = _year(listing), _runtime(listing.description)
    said = fold(f"{listing.title} {listing.description}")
    for reading in readings:
        if not (found := films.get(reading.key)):
            continue
        if any(film not in found for key in reading.rivals for film in films.get(key, [])):
            return None
        found = [film for film in found if years_agree(film.year, year)]
        if named := [f for f in found if any(name in said for name in directors.get(f.pk, []))]:
            return _likeliest(named, listing, reading)
        if reading.needs_director:
            continue
        if not year:  # A new Smurfs, which the catalogue may lack, is not The Smurfs.
            found = [f for f in found if words(f.text) != ["the", *words(reading.name)]]
        if runtime and not _NOTE.search(listing.title):  # A talk or another cut changes the length.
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


def _lasts(film: Candidate, minutes: int) -> bool:
    return not film.runtime or RUNTIME_RATIOS[0] <= minutes / film.runtime <= RUNTIME_RATIOS[1]


def _year(listing: Listing) -> int | None:
    """From its title, or from the first line of its description."""
    match = _YEAR.search(listing.title) or _YEAR.search(
        listing.description.partition("\n")[0][:150]
    )
    return int(match[1] or match[2]) if match else None


def _runtime(description: str) -> int:
    match = _RUNTIME.search(description)
    return 60 * int(match[1] or 0) + int(match[2] or 0) if match else 0


def _films_by_key(keys: set[str]) -> dict[str, list[Candidate]]:
    titles = Title.objects.filter(movie__listed=True, movie__is_series=False)
    fields = ["movie_id", "text", "main", *(f"movie__{name}" for name in Candidate._fields[3:])]
    found = defaultdict(list)
    for batch in batches(sorted(keys - {""})):
        for key, *film in titles.filter(key__in=batch).values_list("key", *fields):
            found[key].append(Candidate(*film))
    return found


def _directors(movie_ids: set[int]) -> dict[int, list[str]]:
    links = MovieFeature.objects.filter(feature__kind=FeatureKind.DIRECTOR)
    found = defaultdict(list)
    for batch in batches(sorted(movie_ids)):
        for pk, name in links.filter(movie__in=batch).values_list("movie", "feature__name"):
            found[pk].append(fold(name))
    return found
