"""Reading the catalogue's words, to build the index that questions are answered from."""

import numpy as np

from filtering.asking.index import Texts, build_index
from filtering.engine.core.data import ABSENT, Floats
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.crowd import BIAS, COUNT
from filtering.training.loading import SiteData
from movierec.movies.models import PRIOR_STARS, Feature, Movie, Title

FEWEST_RATINGS = 25  # in a crowd, for its figures to count
ADULT_AGE = 16
FIELDS = ("pk", "title", "plot", "runtime", "minimum_age", "popularity", "acclaim")


def load_ask_index(site: SiteData) -> Arrays:
    """Fame and acclaim are the public ones, so no private rating moves a visitor's answers."""
    found = {film.pk: film for film in Movie.objects.values_list(*FIELDS, named=True)}
    gone = Movie(popularity=0, acclaim=0)  # for a film that was merged away meanwhile
    films = [found.get(pk) or gone for pk in site.films.ids.tolist()]
    titles = list(Title.objects.values_list("key", "movie"))
    positions = site.films.positions([pk for _key, pk in titles]).tolist()
    names = dict(Feature.objects.values_list("pk", "name"))
    texts = Texts(
        titles=[film.title for film in films],
        plots=[film.plot for film in films],
        runtimes=[film.runtime or 0 for film in films],
        for_adults=[(film.minimum_age or 0) >= ADULT_AGE for film in films],
        title_keys=[(t[0], at) for t, at in zip(titles, positions, strict=True) if at != ABSENT],
        feature_names=[names.get(pk, "") for pk in site.features.ids.tolist()],
    )
    popularity = np.array([film.popularity for film in films], dtype=np.float32)
    acclaim = np.array([film.acclaim or PRIOR_STARS for film in films], dtype=np.float32)
    if (crowd := site.data.content.crowd) is not None:
        _borrow(crowd, popularity, acclaim)
    return build_index(texts, site.data.content, popularity, acclaim)


def _borrow(crowd: Floats, popularity: Floats, acclaim: Floats) -> None:
    """Blend in the crowd's counts and means, on the scales of the catalogue's own figures."""
    known = crowd[:, COUNT] >= FEWEST_RATINGS
    if known.any():
        own, counts = popularity[known] + 1, crowd[known, COUNT]
        popularity[known] = np.sqrt(own * counts * np.median(own / counts))
        biases = crowd[known, BIAS]
        acclaim[known] = (acclaim[known] + acclaim[known].mean() + biases - biases.mean()) / 2
