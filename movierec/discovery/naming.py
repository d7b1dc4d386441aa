"""Which of a cluster's traits go into its name. `wording` puts the choice into words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from movierec.discovery.clustering import Trait
from movierec.discovery.wording import BLENDS, Name

# How much of a cluster a feature must cover before a name may promise it.
FAIR_SHARE = {"genre": 0.25, "director": 0.2, "cast": 0.2, "keyword": 0.3, "country": 0.4}
FAIR_ERA = 0.5
LONGEST_ERA = 20  # years from its first decade to its last
FAINTEST = 0.15  # of the best trait's information
SHORT_TITLE = 24  # letters
FORMATS = {"IMAX"}  # MovieLens lists it as a genre

Described = tuple[str, str, Trait]  # a feature's kind and name, and what it says of the cluster


def name_clusters(
    clusters: Sequence[Sequence[Described]], titles: Sequence[Sequence[str]]
) -> list[Name]:
    """Distinct names, from each cluster's traits and the titles of its first films, best first."""
    names: list[Name] = []
    for traits, firsts in zip(clusters, titles, strict=True):
        name = _name([trait for trait in traits if trait[1] not in FORMATS])
        vague = not name.subject and len(name.genres) + bool(name.era) < 2
        if vague or any(name.says_the_same(other) for other in names):
            name = replace(
                name, film=min(firsts, key=lambda title: len(title) > SHORT_TITLE, default="")
            )
        names.append(name)
    return names


def _name(traits: Sequence[Described]) -> Name:
    telling = [
        each for each in traits if each[2].information >= FAINTEST * traits[0][2].information
    ]
    fair = [each for each in telling if each[2].holders.mean() >= FAIR_SHARE.get(each[0], np.inf)]
    genres = [(name, trait.holders) for kind, name, trait in fair if kind == "genre"][:2]
    subject = next(((kind, name) for kind, name, _trait in fair if kind != "genre"), ())
    blended = False
    if len(genres) == 2:
        (first, a), (second, b) = genres
        overlapping = (a & b).sum() >= min(a.sum(), b.sum()) / 2
        blended = bool(overlapping) and frozenset([first, second]) in BLENDS
    if subject and not blended:
        genres = genres[:1]
    # A name with three parts is a mouthful.
    era = () if subject or (len(genres) == 2 and not blended) else _era(telling)
    return Name(tuple(name for name, _holders in genres), blended, subject, era)


def _era(traits: Sequence[Described]) -> tuple[int, ...]:
    """The first and last of the telling decades, if between them they hold most of the films."""
    shares: dict[int, float] = {}
    for kind, name, trait in traits:
        if kind == "decade":
            decade = int(name.removesuffix("s"))
            if all(abs(decade - other) <= LONGEST_ERA for other in shares):
                shares[decade] = trait.holders.mean()
    return (min(shares), max(shares)) if sum(shares.values()) >= FAIR_ERA else ()
