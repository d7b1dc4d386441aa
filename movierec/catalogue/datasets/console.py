"""What the data set commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import JobFailed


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
