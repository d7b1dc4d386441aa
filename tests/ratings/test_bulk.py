import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.movies.models import Movie
from movierec.ratings import tallies
from movierec.ratings.bulk import scores_of, write_scores
from movierec.ratings.precedence import HOUR, Score

DAY = 24 * HOUR
MIDNIGHT = 18_000 * DAY


@pytest.mark.parametrize(
    ("new", "old", "newer"),
    [
        (Score(1, MIDNIGHT + 1), Score(2, MIDNIGHT), True),
        (Score(1, MIDNIGHT), Score(2, MIDNIGHT), False),
        (Score(1, MIDNIGHT + DAY, True), Score(2, MIDNIGHT, True), True),
        (Score(1, MIDNIGHT + 9 * HOUR), Score(2, MIDNIGHT, True), False),
        (Score(1, MIDNIGHT + 2 * DAY), Score(2, MIDNIGHT, True), True),
        (Score(1, MIDNIGHT, True), Score(2, MIDNIGHT - HOUR), False),  # that day had begun in Asia
        (Score(1, MIDNIGHT, True), Score(2, MIDNIGHT - DAY), True),
        (Score(1), Score(2, MIDNIGHT), False),
        (Score(1), Score(2), False),
        (Score(1, MIDNIGHT, True), Score(2), True),
    ],
)
def test_a_rating_is_newer_only_for_certain(new, old, newer):
    assert new.is_newer_than(old) is newer


@given(st.lists(st.tuples(st.integers(0, 96), st.booleans()), min_size=2, max_size=6))
def test_offering_the_same_ratings_again_changes_nothing(moments):
    scores = [Score(1, (h // 24 * 24 if day else h) * HOUR, day) for h, day in moments]
    kept = scores[0]
    for score in scores:
        kept = score if score.is_newer_than(kept) else kept
    assert not any(score.is_newer_than(kept) for score in scores)


def test_tallies_after_bulk_writes_are_those_of_a_recount(site, alice):
    ids = [film.pk for film in site.films]
    write_scores(user=alice, scores={pk: Score(3, 5, False) for pk in ids})
    write_scores(user=alice, scores={pk: Score(9) if pk % 2 else None for pk in ids})
    assert scores_of(alice, ids) == {pk: Score(9) for pk in ids if pk % 2}
    shifted = list(Movie.objects.order_by("pk").values(*tallies.FIELDS))
    tallies.recount(ids)
    assert shifted == list(Movie.objects.order_by("pk").values(*tallies.FIELDS))
