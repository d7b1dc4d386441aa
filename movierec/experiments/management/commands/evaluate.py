from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand, CommandError
from rich import box
from rich.console import Console
from rich.table import Table

from filtering.evaluation import diaries, movielens
from filtering.evaluation.experiments import run_experiments
from filtering.evaluation.figures import EvaluationReport
from filtering.queries import MODELS, training_data
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from movierec.core.files.formulas import write_rows
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.services import JobFailed
from movierec.experiments import tables
from movierec.experiments.kinds import DEFAULT_MAX_RATERS, GROUPS, Kind
from movierec.opinions import report as opinions

if TYPE_CHECKING:
    from filtering.engine.core.data import TrainingData

WIDE = 140  # columns, enough for a row of figures with their intervals beside them


class Command(BaseCommand):
    help = "Compare models offline, on this site's ratings or on a MovieLens folder or zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, help="default: this site's ratings")
        parser.add_argument(
            "--experiments",
            action="extend",
            type=names_among([*GROUPS, *Kind.values]),
            help=f"comma-separated, from {', '.join(Kind.values)}; or a group of them: "
            f"{', '.join(GROUPS)} (default: diaries with --diaries, or else one-date,protocols)",
        )
        parser.add_argument(
            "--models",
            action="extend",
            type=names_among(list(MODELS)),
            help=f"comma-separated, from {', '.join(MODELS)}; the others are tested against the "
            "first (default: each experiment's own)",
        )
        parser.add_argument("--metadata", type=Path, help="a CSV of directors, cast and plots")
        parser.add_argument(
            "--diaries",
            type=Path,
            help="a CSV of members' ratings (person, imdbId, rating, date); the folder, if one is"
            " given, is then the background",
        )
        parser.add_argument("--catalogue", type=Path, help="a CSV of the films for --diaries")
        parser.add_argument(
            "--opinions",
            type=Path,
            help="run the experiments on opinion mining instead, on a folder that holds"
            " subjectivity.csv and polarity.csv",
        )
        parser.add_argument(
            "--max-raters",
            type=int,
            default=DEFAULT_MAX_RATERS,
            help="use a random sample past this many (default: %(default)s)",
        )
        parser.add_argument("--seed", type=int, default=0, help="draws the splits (default: 0)")
        parser.add_argument("--csv", action="store_true", help="write CSV in place of tables")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["max_raters"] < 1 or options["seed"] < 0:
            raise CommandError("--max-raters must be at least 1, and --seed at least 0.")
        if options["opinions"]:
            self.evaluate_opinions(options["opinions"], options["seed"], as_csv=options["csv"])
            return
        paths = {name: options[name] for name in ("folder", "metadata", "catalogue")}
        data = load(**paths, members=options["diaries"], problems=(problems := Problems()))
        for line in problems.report():
            self.stderr.write(line)
        if not len(data.histories.films):
            raise CommandError("There are no ratings to evaluate on. Import or name a data set.")
        asked = options["experiments"] or (
            ["diaries"] if options["diaries"] else [Kind.ONE_DATE, "protocols"]
        )
        kinds = [*dict.fromkeys(str(kind) for name in asked for kind in GROUPS.get(name, [name]))]
        report = run_experiments(
            data,
            kinds,
            models=options["models"] or (),
            max_raters=options["max_raters"],
            seed=options["seed"],
            progress=ConsoleProgress(),
        )
        for reason in report.left_out.values():
            self.stderr.write(f"Left out: {reason}")
        if options["csv"]:
            tables.write_csv(report, self.stdout)
        else:
            self.print_tables(report, kinds)

    def evaluate_opinions(self, folder: Path, seed: int, *, as_csv: bool) -> None:
        try:
            rows = list(opinions.experiment_rows(folder, seed))
        except (FileError, JobFailed, OSError) as error:
            raise CommandError(error) from error
        if as_csv:
            write_rows(self.stdout, [opinions.HEADER, *rows])
            return
        grid = Table(*opinions.HEADER, box=box.SIMPLE_HEAD, caption=opinions.NOTE)
        for row in rows:
            grid.add_row(*row)
        console = Console(width=WIDE, highlight=False)
        with console.capture() as text:
            console.print(grid)
        self.stdout.write(text.get())

    def print_tables(self, report: EvaluationReport, kinds: list[str]) -> None:
        terminal = self.stdout.isatty()
        console = Console(
            force_terminal=terminal, width=None if terminal else WIDE, highlight=False
        )
        with console.capture() as text:
            console.print(
                f"{report.ratings:,} ratings by {report.raters:,} raters of {report.films:,} films."
                " ± is a 95% confidence interval over raters."
            )
            for section in tables.sections(report, kinds):
                console.print(f"\n[bold]{section.kind.label}.[/] {section.description}")
                if not section.figures:
                    console.print(
                        "No results: too few ratings, or no model fits in memory.", section.needs
                    )
                if section.against:
                    console.print(f"* differs from {section.against} (paired t-test, p < 0.05).")
                for table in section.tables:
                    console.print("", drawn(table, narrow=console.width < WIDE))
        self.stdout.write(text.get())


def drawn(table: tables.FigureTable, *, narrow: bool) -> Table:
    """On a narrow screen, each interval goes under its figure."""
    grid = Table(table.title, *table.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    grid.padding = 0 if narrow else (0, 1)
    for model, cells in table.rows.items():
        grid.add_row(model, *(marked_up(cell, "\n" if narrow else " ") for cell in cells))
    return grid


def marked_up(cell: tables.Cell, gap: str) -> str:
    value = f"[bold]{cell.value}[/]" if cell.best else cell.value
    return f"{value}{'*' if cell.significant else ' '}{gap}[dim]{cell.margin}[/]"


def names_among(known: list[str]) -> Any:
    def parse(text: str) -> list[str]:
        names = text.lower().replace(",", " ").split()
        if unknown := [name for name in names if name not in known]:
            raise ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(known)}")
        return names

    return parse


def load(
    folder: Path | None,
    metadata: Path | None,
    members: Path | None,
    catalogue: Path | None,
    problems: Problems,
) -> "TrainingData":
    if bool(members) != bool(catalogue):
        raise CommandError("--diaries and --catalogue go together.")
    if metadata and members:
        raise CommandError(
            "With --diaries, the films' facts come from --catalogue, not --metadata."
        )
    if metadata and not folder:
        raise CommandError("--metadata goes with a folder. For the site, use import_metadata.")
    try:
        if members and catalogue:
            return diaries.load(catalogue, members, folder, problems)
        return movielens.load(folder, metadata, problems) if folder else training_data()
    except (FileError, OSError) as error:
        raise CommandError(error) from error
