from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.formulas import write_rows
from movierec.core.files.tables import Table, find_table
from movierec.opinions.engine.model import BATCH
from movierec.opinions.loading import EncoderUnavailable, built_in_model


class Command(BaseCommand):
    help = (
        "Read the `text` column of a CSV, and write subjectivity,polarity,score,tone for each row."
        " A higher score is more favourable, and the tone is what the site would show."
        " Text that isn't English gets blanks and 0."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            with path.open("rb") as file:
                table = find_table(file, path.name, lambda header: "text" in header)
                if table is None:
                    raise CommandError(f"{path.name} has no column named text.")
                table.spaces_are_a_row = True
                model, texts = built_in_model(), texts_in(table)
                write_rows(self.stdout, [("subjectivity", "polarity", "score", "tone")])
                while batch := list(islice(texts, BATCH)):
                    rows = [(*o[:2], round(o.score, 4), o.tone) for o in model.read(batch)]
                    write_rows(self.stdout, rows)
        except (EncoderUnavailable, FileError, OSError) as error:
            raise CommandError(error) from error


def texts_in(table: Table) -> Iterator[str]:
    for row in table:
        if row.width == 1 and not row.broken:
            # With no other column, a comma that nobody quoted can only be part of the text.
            yield f"{table.separator} ".join(row.cells)
            continue
        try:
            row.check_width()
        except BadValue as error:
            raise CommandError(f"{table.name}, line {row.line}: {error}") from error
        yield row.text("text")
