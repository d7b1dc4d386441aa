from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from movierec.catalogue.datasets.console import reporting, skipped
from movierec.catalogue.encoding import services as encoding
from movierec.catalogue.encoding.loading import download
from movierec.catalogue.enrichment import services, work
from movierec.catalogue.enrichment.imdb import load_imdb
from movierec.catalogue.enrichment.loading import load_csv
from movierec.catalogue.enrichment.models import CATALOGUE_KINDS, EnrichmentJob, Service
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import JobFailed, perform

IMDB_TERMS = (
    "IMDb allows personal, non-commercial use only, so this makes the site private. "
    "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
)
ENCODER_NOTICE = (
    "A sentence encoder (23 MB) is downloaded from huggingface.co, once. The running site then "
    "encodes the plots. MOVIEREC_TEXT_ENCODER=off turns this off."
)


class Command(BaseCommand):
    help = "Add films to the catalogue, and describe those that it has. It can be repeated."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "source",
            nargs="?",
            default="wikidata",
            help="wikidata (the default), imdb, a folder of IMDb's files, or a CSV of films",
        )
        parser.add_argument(
            "--contact", default="", help="an e-mail or web address at which Wikidata can reach you"
        )

    def handle(self, *, source: str, contact: str, **options: Any) -> None:
        path = Path(source).expanduser()
        if source.lower() in CATALOGUE_KINDS:
            self.from_service(source.lower(), contact)
        elif path.exists():
            self.from_files(path)
        else:
            raise CommandError(f"{source} is no file or folder, and neither wikidata nor imdb.")
        self.get_encoder()

    def get_encoder(self) -> None:
        if encoding.is_on() and encoding.needs_download():
            self.stderr.write(ENCODER_NOTICE, style_func=str)
        try:
            download()
        except JobFailed as error:
            self.stderr.write(f"{error} Questions are answered by their words meanwhile.")
        encoding.request_encoding()

    def from_service(self, source: str, contact: str) -> None:
        if source == Service.Name.IMDB:
            self.stderr.write(IMDB_TERMS, style_func=str)
        elif not (contact or Service.named(source).credential):
            raise CommandError("Wikidata asks how it can reach you. Add --contact YOUR_EMAIL.")
        with reporting():
            job = services.update_catalogue(source=source, contact=contact, start=False)
        perform(EnrichmentJob, job.pk, work.run, echo=ConsoleProgress())
        job.refresh_from_db()
        if job.state != JobState.DONE:
            raise CommandError(job.error or "The load was cancelled, or a worker took it over.")
        requests = f" Requests: {job.request_count:,}." if job.request_count else ""
        self.stdout.write(
            f"Films: {job.looked_at:,} ({job.found:,} new).{requests} "
            "The site repeats this every week."
        )

    def from_files(self, path: Path) -> None:
        with reporting() as problems:
            if path.is_dir():
                self.stderr.write(IMDB_TERMS, style_func=str)
                joined = load_imdb(folder=path, progress=ConsoleProgress())
            else:
                joined = load_csv(path=path, problems=problems, progress=ConsoleProgress())
        self.stdout.write(
            f"Films: {len(set(joined.movie_ids) - {None}):,} ({joined.added:,} new, "
            f"{joined.changed:,} changed, {joined.confirmed:,} brought by members)."
            f"{skipped(problems)}"
        )
