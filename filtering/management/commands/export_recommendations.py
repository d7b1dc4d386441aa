from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand, CommandError

from filtering.engine.core.data import Index
from filtering.serving.labels import Labels, add_dataset_option, labels_for, required_live_model
from filtering.serving.lists import CHUNK, LIST_LENGTH
from filtering.serving.live import LiveModel
from filtering.serving.ranking import barred_films, rank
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


def _rows(live: LiveModel, labels: Labels, top: int) -> Iterator[tuple[str, str, int]]:
    people = {pk: label for label, pk in labels.people.items()}
    listed = set(Movie.objects.listed().values_list("pk", flat=True))
    films = {pk: label for label, pk in reversed(labels.films.items()) if pk in listed}
    progress = ConsoleProgress()
    for done, chunk in enumerate(batches(sorted(people), CHUNK)):
        progress("Ranking", done * CHUNK / len(people))
        index = Index(chunk)
        histories = live.histories(index)
        # Never fewer than a stored list, so that a short export is the head of that same list.
        lists = rank(live, histories, max(top, LIST_LENGTH), barred=barred_films(live, index))
        for pk, ranked, count in zip(chunk, lists, histories.counts, strict=True):
            if count:
                best = [films[film] for film in ranked.ids.tolist() if film in films][:top]
                yield from ((people[pk], film, place) for place, film in enumerate(best, 1))
