from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from movierec.catalogue.curation.merging import merge_movies
from movierec.imports import pending
from movierec.imports.corrections import settle_row
from movierec.movies.models import Movie
from movierec.ratings.services import rate
from tests.factories import make_movie
from tests.imports.files import SHEET, run_import, undo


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
    assert sorted(Movie.objects.values_list("uncounted_ratings", flat=True)) == [2] * 200 + [3]


@pytest.mark.django_db(transaction=True)
def test_imports_corrections_and_undos_follow_merges_made_meanwhile(alice, bob, monkeypatch):
    monkeypatch.setattr(pending, "BATCH", 3)
    content = SHEET + "".join(f"Film {n},2000,3.5,\n" for n in range(24))
    run_import(bob, content)
    pairs = [(film, make_movie(f"Work {film.pk}", 1950)) for film in Movie.objects.order_by("pk")]

    def merge(pairs):
        try:
            for duplicate, into in pairs:
                merge_movies(duplicate=duplicate, into=into)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        merging = pool.submit(merge, pairs[::2])
        job = run_import(alice, content)
        merging.result()
        assert (job.status, job.totals, alice.ratings.count()) == ("done", {"ratings": 24}, 24)
        merging = pool.submit(merge, pairs[1::2])
        settle_row(row=job.rows.get(line=3), choice="skip")
        undo(job)
        merging.result()
    assert (job.status, alice.ratings.count(), bob.ratings.count()) == ("undone", 0, 24)
    assert sum(Movie.objects.values_list("uncounted_ratings", flat=True)) == 24
