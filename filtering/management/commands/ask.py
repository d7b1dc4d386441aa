import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from filtering import services
from filtering.engine.registry import DEFAULT_MODEL
from filtering.serving.member_lists import Recommender
from filtering.serving.model_cache import live_model
from filtering.serving.ranking import LIST_LENGTH
from filtering.training.census import take_census
from filtering.training.runs import live_run
from movierec.catalogue.encoding import services as encoding
from movierec.catalogue.encoding.work import encode_films
from movierec.core.files.errors import FileError
from movierec.core.files.formulas import write_rows
from movierec.core.files.texts import read_texts
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.services import JobFailed
from movierec.movies.facts import imdb_const
from movierec.movies.models import Movie


class Command(BaseCommand):
    help = (
        "Answer each question in the `text` column of a CSV as for a visitor, and write"
        " row,imdbId,rank. It first encodes the catalogue and trains, if need be."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--top", type=int, default=10, help="films a question (default 10)")

    def handle(self, *, file: Path, top: int, **options: Any) -> None:
        if not 1 <= top <= LIST_LENGTH:
            raise CommandError(f"--top must be from 1 to {LIST_LENGTH}.")
        try:
            texts = list(read_texts(file))
        except (FileError, OSError) as error:
            raise CommandError(error) from error
        self.prepare()
        imdb_ids = dict(Movie.objects.exclude(imdb_id=None).values_list("pk", "imdb_id"))
        visitor = Recommender(AnonymousUser())
        write_rows(self.stdout, [("row", "imdbId", "rank")])
        for row, text in enumerate(texts, 1):
            try:
                ids = visitor.answer_ids(text, top) if text.strip() else []
            except ValidationError as error:
                self.stderr.write(f"Row {row}: {error.messages[0]}")
                continue
            names = [imdb_const(imdb_ids[pk]) if pk in imdb_ids else f"site:{pk}" for pk in ids]
            write_rows(self.stdout, [(row, name, rank) for rank, name in enumerate(names, 1)])

    def prepare(self) -> None:
        census, live = take_census(), live_run()
        if not census["films"]:
            raise CommandError("The catalogue has no films. Run import_catalogue first.")
        if encoding.is_due():
            try:
                encode_films(ConsoleProgress(), threads=os.cpu_count() or 1)
            except JobFailed as error:
                self.stderr.write(f"{error} The questions are answered by their words.")
            census = take_census()
        parts = ("catalogue_version", "plot_vectors", "crowd")
        if not (live and live_model()) or any(live.census.get(p) != census[p] for p in parts):  # type: ignore[literal-required]
            try:
                name = live.model_name if live else DEFAULT_MODEL
                run = services.train_now(model_name=name, echo=ConsoleProgress())
            except ValidationError as error:  # An A/B test keeps the model as it is.
                self.stderr.write(error.messages[0])
            else:
                if run.error:
                    raise CommandError(run.error)
