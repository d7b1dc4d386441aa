"""The accounts behind a data set's ratings."""

import re
from collections.abc import Sequence

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import F, OuterRef, Subquery

from movierec.catalogue.datasets.models import Dataset, DatasetRater
from movierec.core import bulk
from movierec.ratings.services import expire_lists
from movierec.users.models import User, fold_username

NO_PASSWORD = f"{UNUSABLE_PASSWORD_PREFIX}imported"


def user_ids(dataset: Dataset) -> dict[int, int]:
    """Our id for each of the data set's rater ids."""
    return dict(dataset.raters.values_list("source_id", "user_id"))


def lock_unused_accounts(user_ids: Sequence[int]) -> list[int]:
    """Lock those of the raters whose accounts no member has used, and return their ids."""
    found: list[int] = []
    for batch in bulk.batches(user_ids, 10_000):
        users = User.objects.filter(pk__in=batch).order_by("pk").select_for_update(no_key=True)
        locked = list(users.values_list("pk", flat=True))
        members = DatasetRater.objects.filter(user__in=locked, user__is_member=True)
        used = members.exclude(taste_version=F("user__taste_version"))
        found += sorted(set(locked) - set(used.values_list("user", flat=True)))
    return found


def note_new_ratings(user_ids: Sequence[int]) -> None:
    for batch in bulk.batches(user_ids, 10_000):
        expire_lists(User.objects.filter(pk__in=batch))
        DatasetRater.objects.filter(user__in=batch).update(taste_version=F("taste_version") + 1)


def place_raters(dataset: Dataset, source_ids: Sequence[int], *, as_members: bool) -> int:
    """Give each rater an account. Returns how many accounts are new."""
    placed = user_ids(dataset)
    count = 0
    for batch in bulk.batches([each for each in source_ids if each not in placed], 10_000):
        with bulk.batch_transaction():
            if as_members:
                names, users = _member_names(dataset, batch)
            else:
                # Nobody can sign up with a colon in their name.
                names, users = {each: f"{dataset.pk}:{each}" for each in batch}, {}
            rows = [
                (name, fold_username(name) if as_members else None, NO_PASSWORD, as_members)
                for name in names.values()
            ]
            columns = ["username", "folded_username", "password", "is_member"]
            ids = bulk.insert_numbered(User, columns, rows)
            users.update(zip(names, ids, strict=True))
            links = [(dataset.pk, *pair) for pair in users.items()]
            bulk.insert(DatasetRater, ["dataset_id", "source_id", "user_id"], links)
        count += len(ids)
    if as_members:
        _make_members(dataset)
    return count


def _make_members(dataset: Dataset) -> None:
    raters = dataset.raters.filter(user__is_member=False).values_list("source_id", "user_id")
    for batch in bulk.batches(list(raters)):
        with bulk.batch_transaction():
            names, _ = _member_names(dataset, [each for each, _ in batch], take_over=False)
            rows = [(names[each], fold_username(names[each]), True, pk) for each, pk in batch]
            bulk.update(User, ["username", "folded_username", "is_member"], rows)
            version = User.objects.filter(pk=OuterRef("user")).values("taste_version")
            links = dataset.raters.filter(user__in=[pk for _, pk in batch])
            links.update(taste_version=Subquery(version))


def _member_names(
    dataset: Dataset, source_ids: Sequence[int], *, take_over: bool = True
) -> tuple[dict[int, str], dict[int, int]]:
    """A free username such as ml-1m-42 for each rater, except those whose account is still there
    from before the data set was removed: for them, its id."""
    prefix = re.sub(r"[^A-Za-z0-9.]+", "-", dataset.name).strip("-.")[:20] or "rater"
    names = {each: f"{prefix}-{each}" for each in source_ids}
    users: dict[int, int] = {}
    doubtful = {fold_username(name): each for each, name in names.items()}
    while doubtful:
        holders = User.objects.filter(folded_username__in=doubtful)
        clashes = {}
        for name, pk, password, link in holders.values_list(
            "folded_username", "pk", "password", "dataset_id"
        ):
            each = doubtful[str(name)]
            if take_over and password == NO_PASSWORD and link is None:
                users[each] = pk
                del names[each]
            else:
                names[each] += "_"
                clashes[fold_username(names[each])] = each
        doubtful = clashes
    return names, users
