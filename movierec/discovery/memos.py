"""Keeping what needs the model until the member's taste or the model changes."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any

from django.db import IntegrityError, transaction

from filtering.serving.assignment import serving
from filtering.serving.taste import Taste
from movierec.discovery.models import Memo
from movierec.users.models import User


def remembered(
    user: User, name: str, work: Callable[[Taste | None], Any], depends_on: object = None
) -> Any:
    """The result of `work`, which is JSON. It is redone when `depends_on` changes too."""
    run = serving().run_for(user.pk)
    basis = hashlib.sha256(repr((run, user.taste_version, depends_on)).encode()).hexdigest()
    for value in Memo.objects.filter(user=user, name=name, basis=basis).values_list("value"):
        return value[0]
    taste = Taste.of(user)
    memo = Memo(user=user, name=name, basis=basis, value=work(taste))
    if taste or not run:  # What was made while the model was unreadable must not outlast that.
        with contextlib.suppress(IntegrityError), transaction.atomic():  # The account may be gone.
            Memo.objects.bulk_create(
                [memo],
                update_conflicts=True,
                unique_fields=["user", "name"],
                update_fields=["basis", "value"],
            )
    return memo.value
