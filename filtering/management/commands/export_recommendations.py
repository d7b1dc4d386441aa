from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand, CommandError

from filtering.management.labels import Labels, add_dataset_option, labels_for, required_live_model
from filtering.serving.eligibility import ids_of
from filtering.serving.ranking import LIST_LENGTH, rank_members
from filtering.serving.scorer import MemberScorer
from filtering.serving.stored_lists import CHUNK
from filtering.serving.trained_model import TrainedModel
from movierec.core.bulk import batches
from movierec.core.files.formulas import write_rows
from movierec.core.jobs.console import ConsoleProgress
from movierec.movies.models import Movie


class Command(BaseCommand):
    help = "Write every rater's best films as CSV: userId,movieId,rank."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--top", type=int, default=LIST_LENGTH, metavar="N")
        add_dataset_option(parser)

    def handle(self, *args: Any, top: int, dataset: str | None, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be 1 or more.")
        labels, live = labels_for(dataset), required_live_model()
        write_rows(self.stdout, [["userId", "movieId", "rank"]])
        write_rows(self.stdout, _rows(live, labels, top))


def _rows(model: TrainedModel, labels: Labels, top: int) -> Iterator[tuple[str, str, int]]:
    people = {pk: label for label, pk in labels.people.items()}
    films = {pk: label for label, pk in reversed(labels.films.items())}
    only = [pk for pk in ids_of(Movie.objects.recommendable()) if pk in films]
    progress = ConsoleProgress()
    for done, chunk in enumerate(batches(sorted(people), CHUNK)):
        progress("Ranking", done * CHUNK / len(people))
        # Never fewer than a stored list, so that a short export is the head of that same list.
        scorer = MemberScorer(model, chunk)
        for pk, ids in rank_members(scorer, max(top, LIST_LENGTH), only).items():
            yield from ((people[pk], films[film], n) for n, film in enumerate(ids[:top], 1))
