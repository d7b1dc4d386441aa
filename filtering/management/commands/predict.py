from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import BaseCommand, CommandError

from filtering.engine.core.data import ABSENT, Floats, Ints
from filtering.management.labels import add_dataset_option, labels_for, required_live_model
from filtering.serving.scorer import MemberScorer
from filtering.serving.stored_lists import CHUNK
from filtering.serving.trained_model import TrainedModel
from movierec.core.bulk import batches
from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.formulas import unescape, write_rows
from movierec.core.files.tables import Row, find_table
from movierec.core.files.text import parse_number
from movierec.core.jobs.console import ConsoleProgress
from movierec.movies.models import PRIOR_STARS

COLUMNS = ("userid", "movieid")


class Command(BaseCommand):
    help = "Read userId,movieId pairs; write userId,movieId,predicted_rating,score as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PAIRS.csv")
        add_dataset_option(parser)

    def handle(self, *args: Any, path: Path, dataset: str | None, **options: Any) -> None:
        labels, live = labels_for(dataset), required_live_model()
        people, films = _read(path)
        user_ids = self.look_up(people, labels.people, "userId", "a newcomer")
        movie_ids = self.look_up(films, labels.films, "movieId", "an average film, ranked last")
        stars, scores = _judge(live, user_ids, movie_ids)
        write_rows(self.stdout, [["userId", "movieId", "predicted_rating", "score"]])
        figures = stars.astype(float).round(4).tolist(), scores.astype(float).tolist()
        write_rows(self.stdout, zip(people, films, *figures, strict=True))

    def look_up(self, given: list[str], ids: dict[str, int], column: str, instead: str) -> Ints:
        if unknown := sorted(set(given) - ids.keys()):
            self.stderr.write(
                f"Unknown {column} ({len(unknown)} in all): {', '.join(unknown[:5])}."
                f" Each is treated as {instead}."
            )
        return np.array([ids.get(label, ABSENT) for label in given], dtype=np.int64)


def _read(path: Path) -> tuple[list[str], list[str]]:
    people, films = [], []
    try:
        with path.open("rb") as stream:
            table = find_table(stream, path.name, set(COLUMNS).issubset)
            if table is None:
                raise CommandError(f"{path} has no header with userId and movieId.")
            for row in table:
                person, film = _pair(row, path)
                people.append(person)
                films.append(film)
    except (OSError, FileError) as error:
        raise CommandError(error) from error
    return people, films


def _pair(row: Row, path: Path) -> list[str]:
    cells = [row.text(column) for column in COLUMNS]
    try:
        row.check_width()
        if not all(cells):
            raise BadValue("The row needs both a userId and a movieId.")
    except BadValue as error:
        raise CommandError(f"{path}, line {row.line}: {error}") from error
    return [_label(cell) for cell in cells]


def _label(cell: str) -> str:
    """A spreadsheet may have turned 12 into 12.0."""
    number = parse_number(cell)
    return str(int(number)) if number is not None and number.is_integer() else unescape(cell)


def _judge(model: TrainedModel, user_ids: Ints, movie_ids: Ints) -> tuple[Floats, Floats]:
    stars, scores = np.empty((2, len(user_ids)), dtype=np.float32)
    people, progress = np.unique(user_ids).tolist(), ConsoleProgress()
    for done, chunk in enumerate(batches(people, CHUNK)):
        progress("Predicting", done * CHUNK / len(people))
        scorer = MemberScorer(model, chunk)
        theirs = (user_ids >= chunk[0]) & (user_ids <= chunk[-1])
        rows, histories = scorer.people.positions(user_ids[theirs]), scorer.histories
        guesses = scorer.predict_pairs(rows, movie_ids[theirs]).stars
        means = (histories.matrix().sum(axis=1) + PRIOR_STARS) / (histories.counts + 1)
        stars[theirs] = np.where(np.isnan(guesses), means[rows], guesses)
        scores[theirs] = scorer.score_pairs(rows, movie_ids[theirs])
    return stars, np.nan_to_num(scores, nan=float(np.nanmin(scores, initial=0)) - 1)
