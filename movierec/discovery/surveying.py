"""Rebuilding the collections and the picker's panel."""

from dataclasses import asdict

import numpy as np
from django.db import transaction
from django.utils.translation import gettext_noop

from filtering.engine.core.data import Histories, Index, Ints
from filtering.serving.live import LiveModel, live_model
from movierec.core.jobs.services import JobFailed, Progress
from movierec.discovery.clustering import cluster_films, traits
from movierec.discovery.models import Collected, Collection, Survey
from movierec.discovery.naming import Described, describe, distinguish
from movierec.discovery.panel import Panel
from movierec.discovery.wording import Name
from movierec.movies.models import Feature, FeatureKind, Movie

# The sample, which keeps time and memory the same however large the site grows.
MOST_RATERS = 10_000
MOST_RATINGS = 1_200_000

NAMESAKES = 4  # how many of a collection's first films may lend it their title


def conduct(survey: Survey, progress: Progress) -> None:
    if not (live := live_model()):
        raise JobFailed(gettext_noop("The model can't be read."))
    films: list[list[int]] = []
    names: list[Name] = []
    if len(live.raters) and (clusters := cluster_films(sample := _sample(live))):
        progress(gettext_noop("Naming collections"), 0.7)
        survey.panel = Panel.convene(sample, clusters, live.films.ids).to_bytes()
        films, names = _name(live, clusters)
    with transaction.atomic():
        _replace_collections(films, names)
        survey.save(update_fields=["panel"])
        Survey.objects.exclude(pk=survey.pk).delete()


def _sample(live: LiveModel) -> Histories:
    share = MOST_RATINGS / live.popularity.sum()
    size = min(MOST_RATERS, int(np.ceil(share * len(live.raters))))
    chosen = np.random.default_rng(0).permutation(len(live.raters))[:size]
    return live.histories(Index(live.raters.ids[np.sort(chosen)]))


def _name(live: LiveModel, clusters: list[Ints]) -> tuple[list[list[int]], list[Name]]:
    """Each cluster's film ids in their final order, and its name."""
    shown = np.flatnonzero(live.content.kinds != FeatureKind.WORD.value)
    feature_ids = live.features.ids[shown].tolist()
    found = traits(clusters, live.content.features[:, shown])
    features = Feature.objects.in_bulk({feature_ids[t.feature] for some in found for t in some})
    films, names = [], []
    for cluster, some in zip(clusters, found, strict=True):
        described = [
            Described(feature.kind, feature.name, trait.information, trait.holders)
            for trait in some
            if (feature := features.get(feature_ids[trait.feature]))
        ]
        name, order = describe(described, len(cluster))
        films.append(live.films.ids[cluster[order]].tolist())
        names.append(name)
    movies = Movie.objects.listed().in_bulk([pk for ids in films for pk in ids[:NAMESAKES]])
    titles = [[movies[pk].title for pk in ids[:NAMESAKES] if pk in movies] for ids in films]
    return films, distinguish(names, titles)


def _replace_collections(films: list[list[int]], names: list[Name]) -> None:
    Collected.objects.all().delete()
    Collection.objects.all().delete()
    for position, (ids, name) in enumerate(zip(films, names, strict=True)):
        listed = set(Movie.objects.listed().filter(pk__in=ids).values_list("pk", flat=True))
        if ids := [pk for pk in ids if pk in listed]:
            collection = Collection.objects.create(
                pk=ids[0], position=position, size=len(ids), name_parts=asdict(name)
            )
            Collected.objects.bulk_create(
                Collected(movie_id=pk, collection=collection, rank=rank)
                for rank, pk in enumerate(ids)
            )
