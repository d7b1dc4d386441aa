"""Updating import rows for a merge of two films, so that an undo takes back only its own.

A merge keeps one rating, one viewing a day, one mark of a kind and one entry on a list. This runs
just before it, and edits only what the rows record as saved.
"""

from movierec.imports.formats.entries import Activity
from movierec.imports.ledger import Ledger, open_ledger
from movierec.imports.models import ImportRow
from movierec.movies.models import Movie
from movierec.ratings.precedence import Score
from movierec.users.models import User


def prepare_merge(*, duplicate: Movie, into: Movie) -> None:
    both = [duplicate.pk, into.pk]
    importers = ImportRow.objects.filter(movie_id__in=both).values("job__user")
    for user in User.objects.filter(pk__in=importers).order_by("pk"):
        with open_ledger(user, both) as ledger:
            _merge_ratings(ledger, duplicate.pk, into.pk)
            _merge_viewings(ledger, duplicate.pk, into.pk)
            _merge_marks(ledger, duplicate.pk, into.pk)
            _merge_tags(ledger, duplicate.pk, into.pk)
            _merge_list_entries(ledger, duplicate.pk, into.pk)


def _merge_ratings(ledger: Ledger, duplicate: int, into: int) -> None:
    """Join the two films' chains of ratings into one, in which each row replaced the next.

    A chain starts at the film's present rating, and ends at one that no import saved, or at none.
    """
    rows = {movie: ledger.rows_by_movie[movie] for movie in (duplicate, into)}
    savers = {movie: {row.saved.score: row for row in rows[movie]} for movie in rows}
    tops = {movie: ledger.history.scores.get(movie) for movie in rows}
    chain: list[ImportRow] = []
    while True:
        theirs, ours = tops[duplicate], tops[into]
        movie = duplicate if theirs and (not ours or theirs.is_newer_than(ours)) else into
        score = tops[movie]
        if theirs and theirs == ours and theirs not in savers[duplicate]:
            break  # The member entered the very same rating by hand.
        if not score or not (row := savers[movie].pop(score, None)):
            break
        tops[movie] = row.replaced.score
        if score not in [each.saved.score for each in chain]:
            chain.append(row)

    scores: list[Score | None] = [*(row.saved.score for row in chain), score]
    for row, replaced in zip(chain, scores[1:], strict=True):
        row.replaced = Activity(replaced)
    for row in rows[duplicate] + rows[into]:
        if row not in chain and row.saved.score in scores:
            row.saved.score, row.replaced = None, Activity()


def _merge_viewings(ledger: Ledger, duplicate: int, into: int) -> None:
    history = ledger.history
    imported = {
        history.saved_viewing(duplicate, row.saved, day)
        for row in ledger.rows_by_movie[duplicate]
        for day in row.saved.viewings
    }
    for movie in (duplicate, into):
        for row in ledger.rows_by_movie[movie]:
            for day in list(row.saved.viewings):
                twin = history.viewings.get((into if movie == duplicate else duplicate, day))
                # The duplicate's twin goes. If that was entered by hand, the other takes its place.
                if twin and (movie == duplicate or twin not in imported):
                    del row.saved.viewings[day]
                    row.saved.viewing_ids.pop(day, None)


def _merge_tags(ledger: Ledger, duplicate: int, into: int) -> None:
    """A row gives up a tag that the other film's viewing has by hand, or has and will keep."""
    rows, tags = ledger.rows_by_movie, ledger.tags
    for movie, other in ((into, duplicate), (duplicate, into)):
        for row in rows[movie]:
            for day, names in list(row.saved.tags.items()):
                mine = tags.present[movie, day].keys() & names
                mine -= tags.by_hand(other, day, rows[other])
                if movie == duplicate:
                    mine -= tags.present[into, day].keys()
                row.saved.tags[day] = sorted(mine)
                if not mine:
                    del row.saved.tags[day]


def _merge_list_entries(ledger: Ledger, duplicate: int, into: int) -> None:
    """Of two entries on a list, the one that stays is an import's only if both were."""
    lists = ledger.lists
    savers = {
        (movie, entry.movie_list_id): (row, key)
        for movie in (duplicate, into)
        for row in ledger.rows_by_movie[movie]
        for key in row.saved.lists
        if (entry := lists.saved_entry(movie, row, key))
    }
    for pk in {pk for _, pk in savers}:
        if (duplicate, pk) not in lists.entries or (into, pk) not in lists.entries:
            continue
        pair = [savers[movie, pk] for movie in (into, duplicate) if (movie, pk) in savers]
        listings = [row.saved.lists.pop(key) for row, key in pair]
        if len(pair) == 2:
            note = "\n\n".join(dict.fromkeys(each.note for each in listings if each.note))
            row, key = pair[0]
            row.saved.lists[key] = listings[0]._replace(note=note)


def _merge_marks(ledger: Ledger, duplicate: int, into: int) -> None:
    history = ledger.history
    imported = {
        kind
        for row in ledger.rows_by_movie[duplicate]
        for kind in row.saved.marks
        if history.has_saved_mark(duplicate, row.saved, kind)
    }
    for movie in (duplicate, into):
        for row in ledger.rows_by_movie[movie]:
            for kind in list(row.saved.marks):
                twin = history.marks.get((into if movie == duplicate else duplicate, kind))
                if twin and (movie == duplicate or kind not in imported):
                    del row.saved.marks[kind]
