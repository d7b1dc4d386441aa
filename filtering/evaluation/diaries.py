"""A small site as training data, from a catalogue, members' diaries and background ratings."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from filtering.engine.core.data import Index, TrainingData
from filtering.evaluation.movielens import content_of, histories_of, read_release
from movierec.catalogue.readers.metadata import read_metadata
from movierec.catalogue.readers.ratings import RATING, Ratings
from movierec.catalogue.readers.rows import Problems, imdb_id, read_rows, table_with
from movierec.core.files.errors import BadValue
from movierec.core.files.tables import Row
from movierec.movies.facts import Facts

COLUMNS = ("person", "imdbId", "rating", "date")


def load(
    catalogue: Path, diaries: Path, background: Path | None = None, problems: Problems | None = None
) -> TrainingData:
    """The people of the diaries are the members, and the raters of a MovieLens release are not.

    Films are matched by IMDb id. Bad rows are skipped, and noted in `problems`. Raises FileError
    for a file that is unusable.
    """
    return read(catalogue, diaries, background, problems)[0]


def read(
    catalogue: Path, diaries: Path, background: Path | None = None, problems: Problems | None = None
) -> tuple[TrainingData, Index, list[Facts]]:
    """The same, with each film's IMDb id and facts."""
    problems = Problems() if problems is None else problems
    films = {
        row.facts.imdb_id: row.facts
        for row in read_metadata(catalogue, problems)
        if row.facts.imdb_id
    }
    others = np.empty(0, RATING)
    if background:
        released, others = read_release(background, problems)
        # A film without an IMDb id gets a negative key, which no other film has.
        keys = {film: facts.imdb_id or -1 - film for film, facts in released.items()}
        for film, facts in released.items():
            key = keys[film]
            films[key] = facts.corrected_by(films[key]) if key in films else facts
        others["film"] = [keys[film] for film in others["film"].tolist()]
    own = _read_diaries(diaries, problems)
    own = own[np.isin(own["film"], list(films))]
    first_member = others["rater"].max(initial=0) + 1
    own["rater"] += first_member
    ratings, index = np.concatenate([others, own]), Index(sorted(films))
    cleaned = [films[key].cleaned() for key in index.ids.tolist()]
    is_member = np.unique(ratings["rater"]) >= first_member
    return (
        TrainingData(histories_of(ratings, index), content_of(cleaned), is_member),
        index,
        cleaned,
    )


def _read_diaries(path: Path, problems: Problems) -> Ratings:
    """The ratings that have an IMDb id, with the people numbered from 0."""
    people: dict[str, int] = {}
    rows = []

    def take(row: Row) -> None:
        stars = row.number("rating")
        if stars is None or not 0.5 <= stars <= 5:
            raise BadValue("The rating must be from 0.5 to 5.")
        try:
            time = datetime.fromisoformat(row.text("date")).replace(tzinfo=UTC).timestamp()
        except ValueError as error:
            raise BadValue("The date must be written like 2024-12-31.") from error
        if film := imdb_id(row):
            person = people.setdefault(row.text("person"), len(people))
            rows.append((person, film, round(2 * stars), max(int(time), 0)))

    with path.open("rb") as stream:
        read_rows(table_with(stream, path.name, COLUMNS), take, problems)
    if not rows:
        raise problems.nothing_in(path.name, "ratings")
    return np.array(rows, dtype=RATING)
