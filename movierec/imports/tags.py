"""Putting an import's tags on the diary, and taking them back. See `ledger`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from movierec.imports.formats.entries import Note
from movierec.imports.history import History
from movierec.imports.models import ImportRow
from movierec.ratings.models import ViewingTag
from movierec.ratings.services import MOST_TAGS


class TagLedger:
    """The tags on a member's viewings of some films. `store` writes the changes."""

    def __init__(self, history: History, movie_ids: Collection[int]) -> None:
        self.history, user = history, history.user
        self._stored = ViewingTag.objects.filter(viewing__user=user, viewing__movie__in=movie_ids)
        self._new: set[tuple[int, str, str]] = set()
        self._deleted: list[int] = []

    @cached_property
    def present(self) -> dict[tuple[int, str], dict[str, int]]:
        """For each film and day, the id of each tag by its name."""
        found: dict[tuple[int, str], dict[str, int]] = defaultdict(dict)
        tags = self._stored.values_list("viewing__movie", "viewing__date", "name", "pk")
        for movie, day, name, pk in tags:
            found[movie, day.isoformat()][name] = pk
        return found

    def by_hand(self, movie: int, day: str, rows: Sequence[ImportRow]) -> set[str]:
        """The viewing's tags that none of the film's rows saved."""
        imported = {name for row in rows for name in row.saved.tags.get(day, [])}
        return self.present[movie, day].keys() - imported

    def apply(self, movie: int, row: ImportRow) -> None:
        for day, names in row.activity.tags.items():
            for name in names:
                if self.add(movie, day, name):
                    row.saved.tags.setdefault(day, []).append(name)
                elif name not in self.present[movie, day]:
                    row.note, row.detail = Note.TAGS_CUT, ""

    def take_back(self, movie: int, row: ImportRow, others: Sequence[ImportRow]) -> None:
        """Hand each tag over to another row that holds it too, or else delete it."""
        for day, names in row.saved.tags.items():
            for name in self.present[movie, day].keys() & names:
                other = next((r for r in others if name in r.activity.tags.get(day, [])), None)
                if other:
                    other.saved.tags[day] = sorted({name, *other.saved.tags.get(day, [])})
                else:
                    self.delete(movie, day, name)

    def lift(
        self, row: ImportRow, rows: Sequence[ImportRow], staying: Sequence[ImportRow]
    ) -> list[tuple[str, str]]:
        """Take the member's own tags off the viewings that leave with the row, and return them."""
        movie, lifted = row.movie_id or 0, []
        for day in row.saved.viewings:
            stays = any(day in other.activity.viewings for other in staying)
            if self.history.saved_viewing(movie, row.saved, day) and not stays:
                lifted += [(day, name) for name in self.by_hand(movie, day, rows)]
        for day, name in lifted:
            self.delete(movie, day, name)
        return lifted

    def add(self, movie: int, day: str, name: str) -> bool:
        tags = self.present[movie, day]
        if name in tags or len(tags) >= MOST_TAGS:
            return False
        tags[name] = 0
        self._new.add((movie, day, name))
        return True

    def delete(self, movie: int, day: str, name: str) -> None:
        self._deleted.append(self.present[movie, day].pop(name))

    def store(self) -> None:
        """Store the history first, so that its new viewings have ids."""
        ViewingTag.objects.filter(pk__in=self._deleted).delete()
        ViewingTag.objects.bulk_create(
            ViewingTag(viewing_id=self.history.viewings[movie, day], name=name)
            for movie, day, name in sorted(self._new)
        )
