"""How much one import may hold. The keenest viewers log about 20,000 films, in 5 MB."""

from django.utils.translation import gettext, gettext_noop

from movierec.core.files.errors import FileError

MB = 2**20
LARGEST_FILE = 20 * MB  # an upload, and any one file in a zip
LARGEST_UNPACKED = 100 * MB
MOST_FILES = 1000
MOST_ROWS = 100_000
# Empty rows and lines within reviews count here. A sheet saved whole has a million of them.
MOST_LINES = 20 * MOST_ROWS
DEEPEST_JSON = 20
MOST_JSON_CONTAINERS = 6 * MOST_ROWS
MOST_JSON_VALUES = 20 * MOST_ROWS


class PastLimit(FileError):
    """Refuses the whole upload, where other faults cost only one file of a zip."""


def explain(error: FileError) -> str:
    return gettext(error.template) % error.params


def check_size(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        message = gettext_noop("%(file)s is larger than %(size)s MB.")
        raise PastLimit(message, file=name, size=LARGEST_FILE // MB)


def too_many_rows() -> PastLimit:
    message = gettext_noop("An import can have %(rows)s rows. Split this one into smaller files.")
    return PastLimit(message, rows=f"{MOST_ROWS:,}")


class RowBudget:
    """What is left of the limits that the files of a zip share."""

    def __init__(self) -> None:
        self.rows, self.lines = MOST_ROWS, MOST_LINES

    def spend(self, *, rows: int = 0, lines: int = 0) -> None:
        self.rows -= rows
        self.lines -= lines
        if self.rows < 0 or self.lines < 0:
            raise too_many_rows()
