import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from movierec.cinemas.services import add_cinema


class Command(BaseCommand):
    help = "Add a cinema by its iCalendar programme, or give a known one another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # Otherwise argparse takes a southern position, such as -34.5,-58.5, for an option.
        parser._negative_number_matcher = re.compile(r"-\d")
        parser.add_argument("name")
        parser.add_argument("source", help="a web address, which is read daily, or an .ics file")
        parser.add_argument(
            "--at", default="", metavar="LAT,LON", help="(default: what the calendar says)"
        )

    def handle(self, *, name: str, source: str, at: str, **_: Any) -> str:
        try:
            if "://" in source:
                cinema = add_cinema(name=name, address=source, at=at)
            else:
                with Path(source).open("rb") as file:
                    cinema = add_cinema(name=name, file=file, at=at)
        except OSError as error:
            raise CommandError(f"{source} can't be read: {error.strerror}.") from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        coming = cinema.screenings.coming()
        known = coming.exclude(movie=None).count()
        summary = f"{cinema}: {coming.count()} screenings, {known} of films in the catalogue."
        return f"{summary} {cinema.error}".strip()
