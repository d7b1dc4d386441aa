"""The job that adapts the model to the site."""

import io

import numpy as np
from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from movierec.core.jobs.services import Progress
from movierec.movies.models import Movie
from movierec.opinions import queries
from movierec.opinions.engine.adaptation import AuthoredText, adapt
from movierec.opinions.loading import built_in_model
from movierec.opinions.models import Adaptation
from movierec.ratings.models import Rating

MOST_COMMENTS = 5_000
MOST_PLOTS = 5_000


def adapt_to_site(job: Adaptation, progress: Progress) -> None:
    """Each attempt starts from the built-in model and replaces the one before it, so nothing
    that was learned from a deleted comment lasts."""
    progress("Adapting", 0)
    plots = Movie.objects.listed().exclude(plot="").order_by("?").values_list("plot", flat=True)
    if adapted := adapt(built_in_model(), public_reviews(), list(plots[:MOST_PLOTS])):
        job.auc_before, job.auc_after = adapted.auc_before, adapted.auc_after
        if adapted.auc_after > adapted.auc_before:
            file = io.BytesIO()
            np.savez_compressed(file, allow_pickle=False, **adapted.model.weight_arrays())
            job.weights = file.getvalue()
    with transaction.atomic():
        job.save(update_fields=["auc_before", "auc_after", "weights"])
        Adaptation.objects.filter(pk__lt=job.pk).delete()


def public_reviews() -> list[AuthoredText]:
    """The newest public comments, with their authors' stars. Replies have none."""
    rating = Rating.objects.filter(user=OuterRef("user"), movie=OuterRef("movie"))
    rows = (
        queries.public_comments()
        .annotate(stars=Subquery(rating.values(stars=F("half_stars") / 2.0)))
        .order_by("-pk")
        .values_list("user", "text", "stars", "parent")
    )
    return [
        AuthoredText(author, text, None if parent or stars is None else float(stars))
        for author, text, stars, parent in rows[:MOST_COMMENTS]
    ]
