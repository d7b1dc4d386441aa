"""Which of a cluster's traits go into its name. `wording` puts the choice into words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import Ints, Mask
from movierec.discovery.wording import BLENDS, Name

# How much of a cluster a feature must cover before a name may promise it.
FAIR_SHARE = {"genre": 0.3, "director": 0.2, "cast": 0.2, "keyword": 0.3, "country": 0.4}
FAIR_ERA = 0.5
LONGEST_ERA = 20  # years from its first decade to its last
FAINTEST = 0.15  # of the best trait's information
SHORT_TITLE = 24  # letters
FORMATS = {"IMAX"}  # MovieLens lists it as a genre
HEAD_START, MISFIT = 10, 4  # a film's place, plus the first, is multiplied by the second


class Described(NamedTuple):
    """A `clustering.Trait`, with its feature's kind and name."""

    kind: str
    name: str
    information: float
    holders: Mask


def describe(traits: Sequence[Described], size: int) -> tuple[Name, Ints]:
    """A name from a cluster's traits, best first, and an order for its films that suits the name.

    A name fits only part of a cluster, so each part of it that a film misses moves the film down.
    """
    traits = [each for each in traits if each.name not in FORMATS]
    telling = [each for each in traits if each.information >= FAINTEST * traits[0].information]
    fair = [each for each in telling if each.holders.mean() >= FAIR_SHARE.get(each.kind, np.inf)]
    subjects = [each for each in fair if each.kind != "genre"][:1]
    genres = [each for each in fair if each.kind == "genre"][:2]
    blended = len(genres) == 2 and _blend(*genres)
    # A name with three parts is a mouthful.
    if subjects and not blended:
        genres = genres[:1]
    decades = [] if subjects or (len(genres) == 2 and not blended) else _era(telling)

    years = sorted(_year(decade) for decade in decades)
    name = Name(
        genres=[genre.name for genre in genres],
        blended=blended,
        subject=[part for subject in subjects for part in (subject.kind, subject.name)],
        era=years[:1] + years[-1:],
    )
    misses = np.zeros(size)
    for part in filter(None, [genres, subjects, decades]):
        misses += ~np.any([each.holders for each in part], axis=0)
    return name, np.argsort((np.arange(size) + HEAD_START) * MISFIT**misses, kind="stable")


def distinguish(names: Sequence[Name], titles: Sequence[Sequence[str]]) -> list[Name]:
    """Add to each name that is vague or taken one of the `titles` of its first films."""
    distinct: list[Name] = []
    for name, firsts in zip(names, titles, strict=True):
        vague = not name.subject and len(name.genres) + bool(name.era) < 2
        if vague or any(name.says_the_same(other) for other in distinct):
            title = min(firsts, key=lambda title: len(title) > SHORT_TITLE, default="")
            name = replace(name, film=title)
        distinct.append(name)
    return distinct


def _blend(first: Described, second: Described) -> bool:
    """Whether two genres mostly come together, and there is a word for that."""
    together = (first.holders & second.holders).sum()
    often = together >= min(first.holders.sum(), second.holders.sum()) / 2
    return bool(often) and frozenset([first.name, second.name]) in BLENDS


def _era(traits: Sequence[Described]) -> list[Described]:
    """The telling decades that lie close together, if between them they hold most of the films."""
    decades: list[Described] = []
    for each in traits:
        if each.kind == "decade" and all(
            abs(_year(each) - _year(d)) <= LONGEST_ERA for d in decades
        ):
            decades.append(each)
    return decades if sum(decade.holders.mean() for decade in decades) >= FAIR_ERA else []


def _year(decade: Described) -> int:
    return int(decade.name.removesuffix("s"))
