from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from movierec.core.files.errors import FileError
from movierec.core.files.formulas import write_rows
from movierec.core.files.texts import read_texts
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

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            texts = read_texts(file)
            batch, model = list(islice(texts, BATCH)), built_in_model()
            write_rows(self.stdout, [("subjectivity", "polarity", "score", "tone")])
            while batch:
                rows = [(*o[:2], round(o.score, 4), o.tone) for o in model.read(batch)]
                write_rows(self.stdout, rows)
                batch = list(islice(texts, BATCH))
        except (EncoderUnavailable, FileError, OSError) as error:
            raise CommandError(error) from error
