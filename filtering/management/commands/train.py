from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from filtering.engine.registry import DEFAULT_MODEL, MODELS
from filtering.services import train_now
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.models import JobState


class Command(BaseCommand):
    help = "Train a model, store every member's list, and make it live."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", choices=list(MODELS), default=DEFAULT_MODEL)

    def handle(self, *args: Any, model: str, **options: Any) -> None:
        try:
            run = train_now(model_name=model, echo=ConsoleProgress())
        except ValidationError as error:
            raise CommandError(error.message) from error
        if run.state != JobState.DONE:
            raise CommandError(run.error or "The run was cancelled, or replaced by a newer one.")
        stages = ", ".join(f"{name.lower()} {seconds:.2f} s" for name, seconds in run.seconds)
        self.stderr.write(
            f"Run {run} is live, on {run.census['ratings']:,} ratings of"
            f" {run.census['films']:,} films: {stages}.",
            style_func=str,
        )
