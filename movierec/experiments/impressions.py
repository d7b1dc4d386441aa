"""Noting which recommendations members are shown during an A/B test."""

import contextlib

from django.db import IntegrityError, connection

from filtering.serving.assignment import in_challenge
from movierec.experiments.models import ABTest, Impression
from movierec.movies.models import Movie


def record_impressions(*, user_id: int, run_id: int, movie_ids: list[int], **_: object) -> None:
    """A list that the member has seen before costs one indexed read, and no write."""
    if not movie_ids:
        return
    # Plain SQL, since building this with the ORM would take as long as serving the list.
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT t.id, t.control_id, t.challenger_id, m.id"
            f" FROM {ABTest._meta.db_table} t, {Movie._meta.db_table} m"
            f" WHERE t.ended_at IS NULL AND m.id IN ({', '.join(['%s'] * len(movie_ids))})"
            f" AND NOT EXISTS (SELECT 1 FROM {Impression._meta.db_table} i"
            f" WHERE i.test_id = t.id AND i.user_id = %s AND i.movie_id = m.id)",
            [*movie_ids, user_id],
        )
        unseen = [
            Impression(test_id=test, user_id=user_id, movie_id=movie)
            for test, control, challenger, movie in cursor
            # While the challenger is damaged its members get the live model, and don't count.
            if run_id == (challenger if in_challenge(user_id, challenger) else control)
        ]
    with contextlib.suppress(IntegrityError):  # The film or the member was deleted just now.
        Impression.objects.bulk_create(unseen, ignore_conflicts=True)
