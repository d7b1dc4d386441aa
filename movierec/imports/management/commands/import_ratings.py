from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from movierec.core.jobs.console import ConsoleProgress
from movierec.imports import queries, services
from movierec.imports.formats.columns import MEANINGS
from movierec.imports.formats.entries import CHOICES, QuestionKind
from movierec.imports.formats.registry import FORMATS, UPLOADED
from movierec.imports.models import Import, ImportStatus, Outcome
from movierec.users.queries import member_for_command

MOST_LINES = 200
HELP = {
    QuestionKind.SCALE: "what a sheet's ratings are out of; repeat it for each sheet in doubt",
    QuestionKind.DATE_ORDER: "whether 01/02/2024 has the day (dmy) or the month (mdy) first",
    QuestionKind.MEANING: "what a list of films without ratings is",
}


def option(asked: str) -> str:
    return f"--{asked.replace('_', '-')}"


class Command(BaseCommand):
    help = f"Import a member's history. Formats: {', '.join(str(f.label) for f in UPLOADED)}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="the member's username")
        parser.add_argument("file", type=Path, help="a CSV, .xlsx, JSON or zip file")
        for asked, choices in CHOICES.items():
            values = [value for value, _ in choices]
            action = "append" if asked == QuestionKind.SCALE else "store"
            parser.add_argument(
                option(asked), action=action, type=type(values[0]), choices=values, help=HELP[asked]
            )
        parser.add_argument("--profile", help="whose viewings to take from Netflix's activity")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="NAME=MEANING",
            help=f"what a column holds: {', '.join(MEANINGS)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        user, path = member_for_command(options["user"]), options["file"]
        answers = {asked: options[asked] for asked in ("date_order", "meaning", "profile")}
        answers["scale"], *answers["more_scales"] = options["scale"] or [None]
        try:
            told = dict(text.rpartition("=")[::2] for text in options["column"])
            answers["columns"] = services.checked_columns(told)
            with path.open("rb") as file:
                job = services.import_now(
                    user=user, file=file, name=path.name, echo=ConsoleProgress(), **answers
                )
        except OSError as error:
            hint = " Give one of its files, or a zip of it." if path.is_dir() else ""
            raise CommandError(f"Can't read {path}: {error.strerror}.{hint}") from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        if job.status == ImportStatus.ASKING:
            ways = " or ".join(f"{option(job.asked)} {value}" for value, _ in job.choices)
            if job.asked == QuestionKind.SCALE and options["scale"]:
                ways = f"one more: {ways}"
            for column in job.preview.get("columns", []):
                self.stderr.write(f"{column['name']}: {' | '.join(column['cells'])}", str)
                ways = f"--column NAME=MEANING for each. The meanings are {', '.join(MEANINGS)}"
            job.delete()
            raise CommandError(f"{job.doubt} Nothing was imported. Run it again with {ways}.")
        if job.status != ImportStatus.DONE:
            raise CommandError(job.error or "The import was cancelled.")
        self.report(job)

    def report(self, job: Import) -> None:
        counts = queries.outcome_counts([job])[job.pk]
        remarkable = job.rows.filter(outcome=Outcome.AMBIGUOUS) | job.rows.exclude(note="")
        for row, candidates in queries.with_candidates(
            job.user, remarkable.order_by("pk")[:MOST_LINES]
        ):
            notes = [row.get_note_display(), f"({row.detail})" if row.detail else ""]
            if candidates:
                notes.append(f"It may be {' or '.join(map(str, candidates))}.")
            what = " ".join(filter(None, [row.outcome, str(row)]))
            self.stderr.write(f"{row.file}, {row.place}: {what}: {' '.join(filter(None, notes))}")
        if job.unused:
            self.stderr.write(f"Not used: {', '.join(job.unused)}")
        if job.unused_columns:
            self.stderr.write(f"Columns not used: {', '.join(job.unused_columns)}")
        if accented := queries.accented_titles(job):
            self.stderr.write(f"Accents were read as in: {', '.join(accented)}", str)
        scale = f", ratings out of {job.scale}" if job.scale else ""
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        self.stdout.write(f"{FORMATS[job.source].label}{scale}: {outcomes}.")
        if counts["ambiguous"] or job.kept_rows().exists() or remarkable.count() > MOST_LINES:
            self.stdout.write(f"{job.user} can see and settle every row at /import/{job.pk}/.")
