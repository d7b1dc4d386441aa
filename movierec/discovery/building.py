"""Rebuilding the collections and the picker's panel."""

from dataclasses import asdict

import numpy as np
from django.db import transaction
from django.utils.translation import gettext_noop

from movierec.core.jobs.services import Progress
from movierec.discovery.clustering import MOST_FILMS, clusters_by_facts, clusters_by_likes
from movierec.discovery.matrices import feature_matrix, sample_ratings
from movierec.discovery.models import Collection, CollectionBuild, CollectionFilm
from movierec.discovery.naming import PossibleNames
from movierec.discovery.panel_fitting import fit_panel
from movierec.discovery.wording import CollectionName
from movierec.movies.models import Movie

LARGEST_COLLECTION = 180
TYPICALITY = 2  # How strongly a typical film is put before a well-known one.


def build_collections(build: CollectionBuild, progress: Progress) -> None:
    best_known = Movie.objects.recommendable().order_by("-popularity", "pk")[:MOST_FILMS]
    popularity = dict(best_known.values_list("pk", "popularity"))
    ids = np.array(sorted(popularity), dtype=np.int64)

    ratings = sample_ratings(ids)
    if liked := clusters_by_likes(ratings):
        build.panel = fit_panel(ratings, liked, ids).to_bytes()
    progress(gettext_noop("Naming collections"), 0.7)
    facts = feature_matrix(ids)
    unrated = np.setdiff1d(np.arange(len(ids)), [film for cluster in liked for film in cluster])
    known = np.sqrt([popularity[pk] + 1 for pk in ids.tolist()])
    names = PossibleNames(facts)
    chosen = names.choose([liked, clusters_by_facts(facts.matrix, unrated)], known)

    collections = []
    for name, typical in names.assign(chosen).items():
        merit = {film: known[film] * share**TYPICALITY for film, share in typical.items()}
        films = sorted(merit, key=merit.__getitem__, reverse=True)[:LARGEST_COLLECTION]
        collections.append((-known[films].sum(), name, ids[films].tolist()))
    collections.sort(key=lambda collection: collection[0])
    with transaction.atomic():
        _replace_collections([(name, films) for _known, name, films in collections])
        build.save(update_fields=["panel"])
        CollectionBuild.objects.exclude(pk=build.pk).delete()


def _replace_collections(collections: list[tuple[CollectionName, list[int]]]) -> None:
    CollectionFilm.objects.all().delete()
    Collection.objects.all().delete()
    for position, (name, ids) in enumerate(collections):
        # A film may have been merged or unlisted since it was read.
        listed = set(Movie.objects.listed().filter(pk__in=ids).values_list("pk", flat=True))
        if ids := [pk for pk in ids if pk in listed]:
            collection = Collection.objects.create(
                pk=ids[0], position=position, name_parts=asdict(name)
            )
            CollectionFilm.objects.bulk_create(
                CollectionFilm(movie_id=pk, collection=collection, rank=rank)
                for rank, pk in enumerate(ids)
            )
