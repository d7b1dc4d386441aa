"""A bare list of IMDb ids or links, with no header."""

import io
import re

from movierec.core.files.tables import bare_table
from movierec.imports.formats import limits, lists, values
from movierec.imports.formats.entries import (
    OWN_LIST,
    Answers,
    ImportData,
    ImportEntry,
    Note,
    Unrecognised,
)

ID_OR_LINK = re.compile(r"(\S*imdb\.com/\S*)?tt\d{1,10}([/?]\S*)?", re.IGNORECASE)


def read_id_list(content: bytes, name: str, answers: Answers, left: limits.RowBudget) -> ImportData:
    left.spend(lines=content.count(b"\n"))
    entries = []
    for row in bare_table(io.BytesIO(content), name, ["text"], "\n"):
        words = re.findall(r"""[^\s,;"']+""", row.text("text"))
        if all(map(ID_OR_LINK.fullmatch, words)):
            found = [ImportEntry(name, row.line, imdb_id=values.read_const(word)) for word in words]
        else:
            found = [ImportEntry(name, row.line, note=Note.BAD_ROW, detail=row.text("text")[:300])]
        entries += found
        left.spend(rows=len(found))
        if len(entries) > 30 and not any(entry.imdb_id for entry in entries[:30]):
            break
    films = [entry for entry in entries if entry.imdb_id]
    if len(films) <= len(entries) / 2:
        raise Unrecognised
    meaning = answers.meaning or values.meaning_in_name(name) or values.ask_meaning(name)
    if meaning == OWN_LIST:
        named = lists.named_after_file(name, [film.imdb_id for film in films])
        for film in films:
            lists.add_to_list(film, named, film.line)
        return ImportData(entries, "imdb", lists=[named])
    for film in films:
        values.put_on_list(film, meaning, None)
    return ImportData(entries, "imdb")
