import os
from concurrent.futures import ThreadPoolExecutor

from movierec.operations import caches


def test_the_folder_drops_only_what_has_expired(tmp_path, monkeypatch):
    cache = caches.CountingFileCache(tmp_path / "cache", {"OPTIONS": {"MAX_ENTRIES": 3}})
    cache.set("expired", 1)
    os.utime(next(cache.folder.iterdir()), (0, 0))
    cache.set_many({f"live{n}": n for n in range(10)})
    monkeypatch.setattr(caches.random, "random", lambda: 0)

    cache.add("last", 1)

    assert len(list(cache.folder.iterdir())) == 11
    assert cache.get("live0") == 0


def test_the_folder_loses_no_count_to_writers_at_the_same_time(tmp_path):
    def count(_):
        cache = caches.CountingFileCache(tmp_path / "cache", {})
        return 1 if cache.add("writes", 1) else cache.incr("writes")

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(count, range(200))) == list(range(1, 201))
