"""Noting which recommendations members are shown during an A/B test."""

import contextlib

from django.db import IntegrityError

from filtering.queries import in_challenge
from movierec.core.disk import optional_write
from movierec.experiments.models import ABTest, Impression


def record_impressions(*, user_id: int, run_id: int, movie_ids: list[int], **_: object) -> None:
    """A list that the member has seen before costs no write."""
    if not (test := ABTest.objects.filter(ended_at=None).defer("results").first()):
        return
    # While the challenger is damaged, its members get the live model and don't count.
    challenged = in_challenge(user_id, test.challenger_id)
    if run_id != (test.challenger_id if challenged else test.control_id):
        return
    earlier = test.impressions.filter(user=user_id, movie__in=movie_ids)
    if new := set(movie_ids) - set(earlier.values_list("movie", flat=True)):
        # The film or the member may have been deleted just now.
        with contextlib.suppress(IntegrityError), optional_write():
            Impression.objects.bulk_create(
                [Impression(test=test, user_id=user_id, movie_id=pk) for pk in sorted(new)],
                ignore_conflicts=True,
            )
