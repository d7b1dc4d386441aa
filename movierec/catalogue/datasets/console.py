"""What the data set commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from movierec.catalogue.datasets.releases import RELEASES, TERMS
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import JobFailed, Progress


@contextmanager
def reporting() -> Iterator[Problems]:
    """Ends the command with a plain message on a refusal, and otherwise lists the bad rows."""
    problems = Problems()
    try:
        yield problems
    except (FileError, JobFailed) as error:
        raise CommandError(error) from None
    except ValidationError as error:
        raise CommandError(error.messages[0]) from None
    except OSError as error:
        raise CommandError(f"{error.filename or 'A file'}: {error.strerror or error}") from None
    for line in problems.report():
        print(line, file=sys.stderr)


def skipped(problems: Problems) -> str:
    rows = "row" if problems.count == 1 else "rows"
    return f" Skipped {problems.count:,} bad {rows}." if problems.count else ""


@contextmanager
def release_at(source: str, progress: Progress) -> Iterator[Path]:
    """A folder or a zip, or else a release that is downloaded after its terms are shown."""
    if (path := Path(source).expanduser()).exists():
        yield path
        return
    if source.lower() not in RELEASES:
        names = ", ".join(RELEASES)
        raise CommandError(f"{source} is no folder or file, and none of these releases: {names}.")
    from movierec.catalogue.datasets.download import downloaded

    print(TERMS, file=sys.stderr)
    with downloaded(source.lower(), progress) as path:
        yield path
