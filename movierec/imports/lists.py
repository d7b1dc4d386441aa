"""Making the lists that an import brings, putting its films on them, and taking both back.

An `ImportedList` ties a list in the file to one of the member's. Each row records the entries
that it saved, as it does for the rest of its activity. See `ledger`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

from django.db.models import Count, QuerySet
from django.utils import timezone

from movierec.imports.formats.archive import VOTES_KEY, list_key
from movierec.imports.formats.dates import from_seconds
from movierec.imports.formats.entries import ListDetails, Listing, Note
from movierec.imports.models import Import, ImportedList, ImportRow
from movierec.lists.models import ListEntry, NamedList
from movierec.lists.services import LONGEST_LIST, MOST_LISTS
from movierec.users.models import User


def make_lists(job: Import, wanted: Sequence[ListDetails]) -> list[str]:
    """Find or make each list, and return the names of those that there is no room for.

    A name alone never makes two lists the same, since the member may have shared theirs.
    """
    user = job.user
    lists = _locked(user.lists.defer("description"))
    by_key = {list_key(each.pk, each.created_at.isoformat()): each.pk for each in lists}
    by_key |= dict(_links(user).values_list("key", "movie_list"))
    earlier = ImportedList.objects.filter(job__user=user, job__undo=False, movie_list=None)
    deleted = set(earlier.values_list("key", flat=True)) - by_key.keys()
    claimed: set[int | None] = set(job.lists.values_list("movie_list", flat=True))
    clubs = set(user.memberships.values_list("club__name", "joined_at"))
    room, refused = MOST_LISTS - len(lists), []
    for details in wanted:
        made = from_seconds(details.time) if details.time else timezone.now()
        if any((details.key, made) == (VOTES_KEY + name, joined) for name, joined in clubs):
            continue  # The member is still in this club, where the votes are.
        if details.key in deleted:
            continue
        link = ImportedList(job=job, key=details.key)
        alike = (each.pk for each in lists if (each.name, each.created_at) == (details.name, made))
        unclaimed = (pk for pk in alike if pk not in claimed)
        link.movie_list_id = by_key.get(details.key) or next(unclaimed, None)
        claimed.add(link.movie_list_id)
        if not link.movie_list_id:
            if room <= 0:
                refused.append(details.name)
                continue
            room -= 1
            link.movie_list = user.lists.create(
                name=details.name,
                description=details.description,
                ordered=details.ordered,
                created_at=made,
                updated_at=made,
            )
            link.saved = link.present
        link.save()
    _recount(job)
    return refused


def take_back_lists(job: Import) -> None:
    """Delete the lists that the import made, unless the member or another import uses them."""
    _locked(job.user.lists.only("pk", "user"))
    for link in job.lists.exclude(saved=[]).exclude(movie_list=None).select_related("movie_list"):
        others = ImportedList.objects.filter(movie_list=link.movie_list_id, job__undo=False)
        if other := others.select_related("job").order_by("pk").first():
            other.saved = link.saved
            other.save(update_fields=["saved"])
            _recount(other.job)
        elif not link.changed:
            job.user.lists.filter(pk=link.movie_list_id or 0, entries=None).delete()
    job.lists.all().delete()
    _recount(job)


class ListLedger:
    """The entries of some films on a member's imported lists. `store` writes the changes."""

    def __init__(self, user: User, movie_ids: Collection[int]) -> None:
        self.user = user
        self._movie_ids = movie_ids
        self._new: list[tuple[ListEntry, ImportRow, str]] = []
        self._moved: list[ListEntry] = []
        self._deleted: list[ListEntry] = []

    @cached_property
    def list_ids(self) -> dict[str, int]:
        return dict(_links(self.user).values_list("key", "movie_list"))

    @cached_property
    def entries(self) -> dict[tuple[int, int | None], ListEntry]:
        """Each entry, by its film and list."""
        entries = ListEntry.objects.filter(movie_list__user=self.user, movie__in=self._movie_ids)
        return {(entry.movie_id, entry.movie_list_id): entry for entry in entries}

    @cached_property
    def _kept_whole(self) -> set[tuple[int, int | None]]:
        """The job and list, where an import that is being undone made a list that has changed."""
        links = _links(self.user).filter(job__undo=True).select_related("movie_list")
        return {(link.job_id, link.movie_list_id) for link in links if link.changed}

    def saved_entry(self, movie: int, row: ImportRow, key: str) -> ListEntry | None:
        """The film's entry on that list, if it is the one that the row saved."""
        entry = self.entries.get((movie, self.list_ids.get(key)))
        return entry if entry and entry.pk == row.saved.lists[key].entry_id else None

    def apply(self, movie: int, row: ImportRow, earlier: list[ImportRow]) -> None:
        for key, listing in row.activity.lists.items():
            if not (pk := self.list_ids.get(key)):
                continue
            before = [r.activity.lists[key].position for r in earlier if key in r.activity.lists]
            if entry := self.entries.get((movie, pk)):
                if entry.pk and before and before[-1] != listing.position:
                    entry.position = listing.position  # The list has changed where it came from.
                    self._moved.append(entry)
            elif not before:
                entry = ListEntry(movie_list_id=pk, movie_id=movie, position=listing.position)
                entry.note = listing.note
                if listing.time:
                    entry.added_at = from_seconds(listing.time)
                self.entries[movie, pk] = entry
                self._new.append((entry, row, key))

    def take_back(self, movie: int, row: ImportRow, others: list[ImportRow]) -> None:
        """Hand each entry over to another row that holds it too, or else delete it."""
        for key, listing in row.saved.lists.items():
            entry = self.saved_entry(movie, row, key)
            if not entry or entry.note not in ("", listing.note):
                continue
            if holder := self._holder(entry, others):
                other, its_key = holder
                other.saved.lists[its_key] = listing
            elif (row.job_id, entry.movie_list_id) not in self._kept_whole:
                self._deleted.append(self.entries.pop((movie, entry.movie_list_id)))

    def carry(self, row: ImportRow, to: int, staying: list[ImportRow]) -> dict[str, Listing]:
        """Give the row's entries another film, so that they keep their places and notes."""
        carried = {}
        for key, listing in row.saved.lists.items():
            entry = self.saved_entry(row.movie_id or 0, row, key)
            if not entry or (to, entry.movie_list_id) in self.entries:
                continue
            if not self._holder(entry, staying):
                del self.entries[entry.movie_id, entry.movie_list_id]
                entry.movie_id = to
                self.entries[to, entry.movie_list_id] = entry
                self._moved.append(entry)
                carried[key] = listing
        return carried

    def store(self) -> None:
        changed = [*self._deleted, *self._moved, *(entry for entry, _, _ in self._new)]
        if not changed:
            return
        lists = NamedList.objects.filter(pk__in={entry.movie_list_id for entry in changed})
        # A list is changed without the member's lock, so it may have been deleted meanwhile.
        _locked(lists.only("pk"))
        ListEntry.objects.filter(pk__in=[entry.pk for entry in self._deleted]).delete()
        ListEntry.objects.bulk_update(self._moved, ["movie", "position"], batch_size=500)
        sizes = Counter(dict(lists.values_list("pk").annotate(Count("entries"))))
        fitting = []
        for entry, row, key in self._new:
            if sizes[entry.movie_list_id] >= LONGEST_LIST:
                row.note, row.detail = Note.LIST_FULL, entry.movie_list.name
            elif entry.movie_list_id in sizes:
                sizes[entry.movie_list_id] += 1
                fitting.append((entry, row, key))
        ListEntry.objects.bulk_create(entry for entry, _, _ in fitting)
        for entry, row, key in fitting:
            row.saved.lists[key] = row.activity.lists[key]._replace(entry_id=entry.pk)

    def _holder(self, entry: ListEntry, rows: list[ImportRow]) -> tuple[ImportRow, str] | None:
        """A row that puts its film on the entry's list, and the key by which it names the list."""
        listed = ((row, key) for row in rows for key in row.activity.lists)
        return next((x for x in listed if self.list_ids.get(x[1]) == entry.movie_list_id), None)


def _links(user: User) -> QuerySet[ImportedList]:
    return ImportedList.objects.filter(job__user=user, movie_list__isnull=False).order_by("pk")


def _locked(lists: QuerySet[NamedList]) -> list[NamedList]:
    return list(lists.order_by("pk").select_for_update(no_key=True))


def _recount(job: Import) -> None:
    stored = Import.objects.select_for_update(no_key=True).get(pk=job.pk)
    stored.totals = dict(+Counter(stored.totals | {"lists": job.lists.exclude(saved=[]).count()}))
    stored.save(update_fields=["totals"])
