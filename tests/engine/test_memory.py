import numpy as np
import pytest

from filtering.engine.baselines.knn import ItemKnn
from filtering.engine.baselines.popular import Popular
from filtering.engine.core import memory
from filtering.engine.core.memory import NotEnoughMemory, check_memory
from tests.engine.sites import site


def test_a_method_too_large_for_the_machine_is_refused_by_name():
    data = site(np.zeros((1, 2_000_000)))
    check_memory(Popular, data)
    with pytest.raises(NotEnoughMemory, match=r"item-knn needs about 14,9.* 2,000,000 films"):
        check_memory(ItemKnn, data)


@pytest.mark.parametrize(
    ("line", "folder", "limit_name", "unlimited", "used_name"),
    [
        ("0::/pod/app", "pod", "memory.max", "max", "anon"),
        ("4:memory:/pod/app", "memory/pod", "memory.limit_in_bytes", 2**63 - 4096, "total_rss"),
    ],
)
def test_a_containers_limit_counts(
    tmp_path, monkeypatch, line, folder, limit_name, unlimited, used_name
):
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    for group, limit in ((tmp_path / folder, 2**30), (tmp_path / folder / "app", unlimited)):
        group.mkdir(parents=True)
        (group / limit_name).write_text(f"{limit}\n")
        (group / "memory.stat").write_text(f"file 12345\n{used_name} {3 * 2**28}\n")
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    check_memory(ItemKnn, site(np.zeros((1, 100))))
    with pytest.raises(NotEnoughMemory, match=r"only 0\.25 GiB is free"):
        check_memory(ItemKnn, site(np.zeros((1, 10_000))))
