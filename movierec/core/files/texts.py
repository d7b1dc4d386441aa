"""A file of texts, for a command that answers each row in order."""

from collections.abc import Iterator
from pathlib import Path

from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.tables import find_table


def read_texts(path: Path) -> Iterator[str]:
    """The `text` column. Raises FileError or OSError."""
    with path.open("rb") as file:
        if (table := find_table(file, path.name, lambda header: "text" in header)) is None:
            raise FileError("%(file)s has no column named text.", file=path.name)
        table.spaces_are_a_row = True
        for row in table:
            if row.width == 1 and not row.broken:
                # With no other column, a comma that nobody quoted can only be part of the text.
                yield f"{table.separator} ".join(row.cells)
                continue
            try:
                row.check_width()
            except BadValue as error:
                message = "%(file)s, line %(line)s: %(error)s"
                raise FileError(message, file=path.name, line=row.line, error=error) from error
            yield row.text("text")
