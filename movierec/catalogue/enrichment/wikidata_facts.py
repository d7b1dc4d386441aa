"""The query for all that Wikidata knows of some films, and its answer as facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from django.utils.dateparse import parse_date

from movierec.core.files.text import parse_number
from movierec.movies.certificates import minimum_age
from movierec.movies.facts import Facts
from movierec.movies.genres import GENRES, genre_name, genres_within
from movierec.movies.sources import rating_from_reviews, votes_from_editions

# Listing the classes spares the service a walk through every subclass of film.
FILM_CLASSES = {
    "Q11424": "film",
    "Q24869": "feature film",
    "Q24862": "short film",
    "Q506240": "television film",
    "Q202866": "animated film",
    "Q29168811": "animated feature film",
    "Q17517379": "animated short film",
    "Q20650540": "anime film",
    "Q93204": "documentary film",
    "Q226730": "silent film",
    "Q1261214": "television special",
    "Q117717390": "anime feature film",
    "Q25110269": "live-action/animated film",
    "Q98807719": "animated television film",
    "Q20667187": "silent short film",
    "Q220898": "original video animation",
}
# Letterboxd lists some of these as films, so members bring them.
SERIES_CLASSES = {
    "Q1259759": "miniseries",
    "Q5398426": "television series",
    "Q63952888": "anime television series",
    "Q117467246": "animated television series",
}
CLASSES = FILM_CLASSES | SERIES_CLASSES
MOST_CAST = 10

_ENGLISH = 'FILTER(LANG(?value) = "en" || LANG(?value) = "mul")'
_NOT_DEPRECATED = "?statement wikibase:rank ?rank . FILTER(?rank != wikibase:DeprecatedRank)"


def _named(path: str) -> str:
    return f"?item {path} ?thing . ?thing rdfs:label ?value ; wikibase:sitelinks ?fame . {_ENGLISH}"


# How each field finds its ?value. A wdt: property leaves deprecated statements out by itself.
PATTERNS = {
    "class": "?item wdt:P31 ?value .",
    "label": '?item rdfs:label ?value . FILTER(LANG(?value) IN ("en", "mul", "vi"))',
    "alias": f"?item skos:altLabel ?value . {_ENGLISH}",
    "title": "?item wdt:P1476 ?value .",
    "imdb": "?item wdt:P345 ?value .",
    "tmdb": "?item wdt:P4947 ?value .",
    "sitelinks": "?item wikibase:sitelinks ?value .",
    "article": "?page schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> ;"
    " schema:name ?value .",
    "date": "?item wdt:P577|wdt:P580 ?value .",
    # A date that is known only to the month or the year is written as its first day.
    "vague date": "?item p:P577/psv:P577 ?node . ?node wikibase:timeValue ?value ;"
    " wikibase:timePrecision ?precision . FILTER(?precision < 11)",
    "seconds": "?item p:P2047 ?statement . ?statement psn:P2047/wikibase:quantityAmount ?value ."
    f" {_NOT_DEPRECATED}",
    "score": f"?item p:P444 ?statement . ?statement ps:P444 ?value . {_NOT_DEPRECATED}",
    "age": _named("wdt:P1657"),
    "director": _named("wdt:P57"),
    "writer": _named("wdt:P58"),
    "cast": _named("wdt:P161|wdt:P725"),
    "genre": _named("wdt:P136"),
    "subject": _named("wdt:P921"),
    "country": _named("wdt:P495"),
    "language": _named("wdt:P364"),
    "studio": _named("wdt:P272"),
    "series": _named("wdt:P179"),
    "setting": _named("wdt:P840"),
}

# A row of an answer: the value of each variable, and under "language" that of ?value.
Binding = dict[str, str]


def query(items: str, languages: Sequence[str] = ()) -> str:
    """Each branch repeats the items, so that no engine reads a whole property before it joins."""
    patterns = dict(PATTERNS)
    if tags := ", ".join(f'"{code}"' for code in languages):
        # An alias is often the title in another country with the same language.
        for field, path in [("translation", "rdfs:label"), ("local alias", "skos:altLabel")]:
            patterns[field] = f"?item {path} ?value . FILTER(LCASE(LANG(?value)) IN ({tags}))"
    branches = [
        f'{{ VALUES ?item {{ {items} }} {pattern} BIND("{field}" AS ?field) }}'
        for field, pattern in patterns.items()
    ]
    return f"SELECT ?item ?field ?value ?thing ?fame WHERE {{ {' UNION '.join(branches)} }}"


def read(items: Sequence[str], rows: Iterable[Binding]) -> dict[str, Facts]:
    """The facts of those of the items that are films or series, and have a title."""
    fields: dict[str, dict[str, list[Binding]]] = {item: defaultdict(list) for item in items}
    for row in rows:
        if row["item"] in fields and "value" in row:
            fields[row["item"]][row.get("field", "")].append(row)
    found = {}
    for item, of_item in fields.items():
        classes = {row["value"].rpartition("/")[2] for row in of_item["class"]}
        if not classes.isdisjoint(CLASSES):
            found[item] = _facts(item, of_item, classes & CLASSES.keys())
    return {item: facts for item, facts in found.items() if facts.title}


def first_number(values: Iterable[str], pattern: str) -> int | None:
    return next(
        (int(found[1]) for value in values if (found := re.fullmatch(pattern, value))), None
    )


def _facts(item: str, fields: dict[str, list[Binding]], classes: set[str]) -> Facts:
    def values(field: str) -> list[str]:
        rows = sorted(fields[field], key=lambda row: (_language_rank(row), row["value"]))
        return [row["value"] for row in rows]

    def names(field: str) -> list[str]:
        """One name for each thing, the best known first. Wikidata has no billing order."""
        things: dict[str, str] = {}
        for row in sorted(fields[field], key=_best_known):
            things.setdefault(row.get("thing", row["value"]), row["value"])
        return list(things.values())

    labels = sorted(fields["label"], key=_language_rank)
    english = [row["value"] for row in labels if row["language"] != "vi"]
    kinds_of_title = ["title", "label", "translation", "alias", "local alias"]
    title, *others = english + [name for kind in kinds_of_title for name in values(kind)] or [""]
    seconds = [number for value in values("seconds") if (number := parse_number(value))]
    # Most cartoons and documentaries say so only by their class.
    kinds = [*names("genre"), *(CLASSES[each] for each in sorted(classes))]
    subgenres = [name.removesuffix(" film") for name in names("genre")]
    ages = [age for name in names("age") if (age := minimum_age(name)) is not None]
    year = first_number(values("date"), r"(\d{4})-.*")
    return Facts(
        title=title,
        year=year,
        other_titles=others,
        runtime=round(min(seconds) / 60) if seconds else None,
        release_date=_release_date(year, set(values("date")) - set(values("vague date"))),
        minimum_age=max(ages, default=None),
        is_series=classes.isdisjoint(FILM_CLASSES),
        imdb_id=first_number(values("imdb"), r"tt(\d{1,10})"),
        tmdb_id=first_number(values("tmdb"), r"(\d{1,10})"),
        wikidata_id=int(item[1:]),
        wikipedia_article=next(iter(values("article")), ""),
        votes=votes_from_editions(first_number(values("sitelinks"), r"(\d{1,4})") or 0),
        outside_rating=rating_from_reviews(values("score")),
        features={
            "genre": [genre for kind in kinds for genre in genres_within(kind)],
            "director": names("director"),
            "writer": names("writer"),
            "cast": names("cast")[:MOST_CAST],
            "keyword": [*names("subject"), *(k for k in subgenres if genre_name(k) not in GENRES)],
            **{
                kind: names(kind) for kind in ("country", "language", "studio", "series", "setting")
            },
        },
    ).cleaned()


def _release_date(year: int | None, exact_dates: Iterable[str]) -> date | None:
    """The first day on which it was shown anywhere, if that falls in its year."""
    days = sorted(text[:10] for text in exact_dates if text.startswith(f"{year}-"))
    try:
        return parse_date(days[0]) if days else None
    except ValueError:
        return None


def _best_known(row: Binding) -> tuple[float, int, str]:
    return -(parse_number(row.get("fame", "")) or 0), _language_rank(row), row["value"]


def _language_rank(row: Binding) -> int:
    return {"en": 0, "mul": 1}.get(row["language"], 2)
