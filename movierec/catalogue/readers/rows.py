"""What the readers of a data set's files share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import IO

from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.tables import Row, Table, column_name, find_table

LARGEST_ID = 10**15  # Whole numbers up to here are exact as floats.
PROBLEMS_KEPT = 100


@dataclass
class Problems:
    """The rows that were skipped: how many, and the first ones by file and line."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, file: str, line: int, reason: object) -> None:
        self.count += 1
        if len(self.first) < PROBLEMS_KEPT:
            self.first.append(f"{file}, line {line}: {reason}")

    def report(self) -> list[str]:
        more = self.count - len(self.first)
        return [*self.first, *([f"… and {more:,} more bad rows."] if more else [])]

    def nothing_in(self, file: str, things: str) -> FileError:
        reasons = "".join(f"\n{line}" for line in self.first[:5])
        message = "%(file)s holds no %(things)s that can be read.%(reasons)s"
        return FileError(message, file=file, things=things, reasons=reasons)


def table_with(stream: IO[bytes], name: str, columns: Sequence[str]) -> Table:
    needed = {column_name(column) for column in columns}
    if table := find_table(stream, name, needed.issubset):
        return table
    message = "%(file)s needs a header row with the columns %(columns)s."
    raise FileError(message, file=name, columns=", ".join(columns))


def read_rows(
    table: Table,
    take: Callable[[Row], None],
    problems: Problems,
    rows: Iterable[Row] | None = None,
) -> None:
    """Hand each of the table's rows, or each of `rows`, to `take`, noting those it refuses."""
    for row in table if rows is None else rows:
        try:
            row.check_width()
            take(row)
        except BadValue as error:
            problems.add(table.name, row.line, error)


def source_id(row: Row, column: str) -> int:
    value = row.integer(column)
    if value is not None and 0 <= value <= LARGEST_ID:
        return value
    name = column.removesuffix("id") + "Id"
    if value is None:
        raise BadValue("The %(column)s is missing.", column=name)
    raise BadValue("%(value)s can't be a %(column)s.", value=value, column=name)


def imdb_id(row: Row) -> int | None:
    """With or without its `tt` and leading zeros."""
    text = row.text("imdbid").lower()
    if text.startswith("tt") and text[2:].isdecimal() and len(text) < 20:
        return int(text[2:])
    return row.integer("imdbid")
