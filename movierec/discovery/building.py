"""Rebuilding the collections and the picker's panel."""

from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext_noop

from filtering.collections.fitting import fit_collections
from filtering.collections.wording import CollectionName
from movierec.core.jobs.services import Progress
from movierec.discovery.models import Collection, CollectionBuild, CollectionFilm
from movierec.movies.models import Movie


def build_collections(build: CollectionBuild, progress: Progress) -> None:
    progress(gettext_noop("Naming collections"), 0)
    collections, build.panel = fit_collections()
    with transaction.atomic():
        _replace_collections(collections)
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
