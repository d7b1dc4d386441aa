"""Trained models in the model store: one file of raw arrays, described by a manifest.

The manifest is JSON: the format, the file's size and CRC-32, and each array's dtype, shape,
memory order and offset. Nothing is pickled, and every process maps the same file.
"""

import shutil
import tempfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from filtering.engine.core.model import Arrays
from filtering.models import MODEL_FORMAT

FOLDER = "models"
ALIGNMENT = 64
BLOCK_BYTES = 2**20

Manifest = dict[str, Any]


class ModelDamaged(Exception):
    """The file is missing, or is not what was written."""


def save(key: UUID, arrays: Arrays) -> Manifest:
    name = f"{FOLDER}/{key}"
    layout: dict[str, list[Any]] = {}
    first_labels: dict[int, str] = {}
    crc = 0
    with tempfile.TemporaryFile(dir=settings.HOME) as draft:
        for label, array in arrays.items():
            if (first := first_labels.setdefault(id(array), label)) != label:
                layout[label] = layout[first]  # An array that has two labels is written once.
                continue
            order = "F" if np.isfortran(array) else "C"
            layout[label] = [array.dtype.str, array.shape, order, draft.tell()]
            data = np.ravel(array, order).view(np.uint8).data  # type: ignore[call-overload]
            for part in (data, bytes(ALIGNMENT - len(data) % ALIGNMENT)):
                draft.write(part)
                crc = zlib.crc32(part, crc)
        size = draft.tell()
        draft.seek(0)
        default_storage.delete(name)  # left by an attempt that was cut short
        default_storage.save(name, File(draft))
    return {"format": MODEL_FORMAT, "size": size, "crc": crc, "arrays": layout}


def local_path(key: UUID) -> Path:
    """Where the file is on this machine. A remote store's file is fetched once."""
    name = f"{FOLDER}/{key}"
    if not _remote():
        return Path(default_storage.path(name))
    copy = _copy_path(key)
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        older = sorted(copy.parent.iterdir(), key=lambda path: path.stat().st_mtime)
        for path in older[: -settings.MODELS_KEPT]:
            path.unlink(missing_ok=True)
        with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
            draft = Path(folder) / copy.name
            with default_storage.open(name) as source, draft.open("wb") as target:
                shutil.copyfileobj(source, target)
            draft.replace(copy)
    return copy


def load(key: UUID, manifest: Manifest) -> Arrays:
    """The arrays, as read-only memory maps."""
    data = _map(key, manifest)
    if data is None and _remote():  # It may be only this machine's copy that is damaged.
        _copy_path(key).unlink(missing_ok=True)
        data = _map(key, manifest)
    if data is None:
        raise ModelDamaged(f"Model file {key} is missing or damaged")
    return {
        label: np.ndarray(shape, dtype, data, offset, order=order)
        for label, (dtype, shape, order, offset) in manifest["arrays"].items()
    }


def stored_names() -> list[str]:
    try:
        return default_storage.listdir(FOLDER)[1]
    except FileNotFoundError:
        return []


def delete(names: Collection[str]) -> None:
    for name in names:
        default_storage.delete(f"{FOLDER}/{name}")


def _map(key: UUID, manifest: Manifest) -> np.memmap | None:
    try:
        path = local_path(key)
        if path.stat().st_size != manifest["size"]:
            return None
    except FileNotFoundError:
        return None
    return np.memmap(path, mode="r") if _crc(path) == manifest["crc"] else None


def _crc(path: Path) -> int:
    """Reading through the map instead would keep the whole file in each process's memory."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
    return crc


def _remote() -> bool:
    return not isinstance(default_storage, FileSystemStorage)


def _copy_path(key: UUID) -> Path:
    return settings.HOME / "fetched" / str(key)
