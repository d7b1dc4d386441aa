from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from movierec.imports import pending
from movierec.movies.models import Movie
from movierec.ratings.services import rate
from tests.factories import make_movie
from tests.imports.files import SHEET, run_import


@pytest.mark.django_db(transaction=True)
def test_two_imports_and_a_browsing_member_lock_nobody_out(
    alice, bob, admin, pages_as, monkeypatch
):
    monkeypatch.setattr(pending, "BATCH", 20)
    alien = make_movie()
    content = SHEET + "Alien,1979,4.5,\n" + "".join(f"Film {n},2000,3,\n" for n in range(200))
    client = pages_as(admin)

    def status_of_import(user):
        try:
            return run_import(user, content).status
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        statuses = pool.map(status_of_import, [alice, bob])
        for stars in [1, 2, 3, 4, 5] * 2:
            rate(user=admin, movie=alien, stars=stars)
            assert client.get("/import/").status_code == 200
    assert list(statuses) == ["done", "done"]
    assert sorted(Movie.objects.values_list("rating_count", flat=True)) == [2] * 200 + [3]
