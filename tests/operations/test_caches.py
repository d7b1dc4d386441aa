from movierec.operations import caches


def test_the_folder_drops_only_what_has_expired(tmp_path, monkeypatch):
    cache = caches.Folder(tmp_path, {"OPTIONS": {"MAX_ENTRIES": 3}})
    cache.set_many({f"live{n}": n for n in range(10)})
    cache.set("expired", 1, timeout=-1)
    monkeypatch.setattr(caches.random, "random", lambda: 0)

    cache.set("last", 1)

    assert len(list(tmp_path.iterdir())) == 11
    assert cache.get("live0") == 0
