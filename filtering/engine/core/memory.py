"""Refuse a method that can't fit in memory, before it starts."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from filtering.engine.core.data import TrainingData
    from filtering.engine.core.model import Model

GIB = 2**30
OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
# By the controller field of /proc/self/cgroup, which is empty in version 2: the file with the
# limit, and the entry of memory.stat that counts memory which the kernel can't reclaim.
CONTROLLERS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


class NotEnoughMemory(Exception):
    """Its message is meant for the operator."""


def check_memory(model_class: type[Model], data: TrainingData) -> None:
    needed = model_class.memory_needed(data)
    free = min([psutil.virtual_memory().available, *cgroup_headroom()])
    if needed > free:
        raise NotEnoughMemory(
            f"{model_class.name} needs about {needed / GIB:,.2f} GiB of memory for "
            f"{len(data.histories):,} raters and {data.histories.n_films:,} films, but only "
            f"{free / GIB:,.2f} GiB is free. Choose another model, or add memory."
        )


def cgroup_headroom() -> list[int]:
    """The bytes left under each limit on this process. psutil sees only the whole machine."""
    if not OWN_CGROUPS.exists():
        return []
    headroom = []
    for line in OWN_CGROUPS.read_text().splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in CONTROLLERS:
            continue
        limit_name, used_name = CONTROLLERS[controller]
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            limit = CGROUP_ROOT / controller / group / limit_name
            if limit.exists() and (allowed := limit.read_text().strip()) != "max":
                stats = dict(
                    map(str.split, limit.with_name("memory.stat").read_text().splitlines())
                )
                headroom.append(max(0, int(allowed) - int(stats[used_name])))
    return headroom
