"""The `userId` and `movieId` by which files name people and films."""

from argparse import ArgumentParser
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from filtering.serving.model_cache import live_model
from filtering.serving.trained_model import TrainedModel
from movierec.catalogue.datasets.queries import dataset_named, datasets
from movierec.movies.models import Movie
from movierec.users.models import User

NOT_IN_DATASET = "site:"


@dataclass(frozen=True)
class Labels:
    """From a label to the id here."""

    people: dict[str, int]
    films: dict[str, int]


def add_dataset_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dataset", help="whose ids to use, when several data sets are loaded")


def labels_for(name: str | None) -> Labels:
    """A data set's own ids, usernames for those who signed up, and site ids for other films."""
    try:
        dataset = dataset_named(name) if name or datasets().exists() else None
    except ValidationError as error:
        raise CommandError(error.message) from error

    people, films = [], []
    if dataset:
        people = list(dataset.raters.order_by("source_id").values_list("source_id", "user_id"))
        films = list(dataset.films.order_by("source_id").values_list("source_id", "movie_id"))
    signed_up = User.objects.filter(is_member=True, dataset_id=None).order_by("username")
    others = set(Movie.objects.values_list("pk", flat=True)) - {pk for _, pk in films}
    prefix = NOT_IN_DATASET if dataset else ""
    return Labels(
        people=dict(signed_up.values_list("username", "pk"))
        | {str(label): pk for label, pk in people},
        films={str(label): pk for label, pk in films} | {f"{prefix}{pk}": pk for pk in others},
    )


def required_live_model() -> TrainedModel:
    if live := live_model():
        return live
    raise CommandError("There is no live model. Run `movierec train` first.")
