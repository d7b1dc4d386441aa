from types import SimpleNamespace

import pytest
from django.db import connection

from movierec.core import bulk
from movierec.movies.models import Feature


@pytest.mark.django_db
def test_rows_keep_their_text_and_get_fresh_ids():
    deleted = Feature.objects.create(kind="cast", name="Gone").pk
    Feature.objects.all().delete()
    names = ["a\tb\nc\r", "\\N", "\\.", "100%s", "é", ""]
    ids = bulk.insert_numbered(Feature, ["kind", "name"], [("cast", name) for name in names])
    assert [Feature.objects.get(pk=pk).name for pk in ids] == names
    assert deleted < min(ids) <= max(ids) < Feature.objects.create(kind="cast", name="New").pk

    bulk.update(Feature, ["search_text"], list(zip(names, ids, strict=True)))
    assert [Feature.objects.get(pk=pk).search_text for pk in ids] == names


@pytest.mark.django_db(transaction=True)
def test_on_sqlite_a_run_of_transactions_stands_back_for_other_writers(monkeypatch):
    pauses = []
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now, sleep=pauses.append)
    monkeypatch.setattr(bulk, "time", clock)
    turn = bulk.BatchTransactions()
    for _ in range(5):
        with turn():
            clock.now += 0.4
    assert pauses == ([bulk.PAUSE] * 2 if connection.vendor == "sqlite" else [])
