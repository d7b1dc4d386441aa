"""Static files, compressed once and served under an address that changes when any of them does."""

import contextlib
import hashlib
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from whitenoise.compress import Compressor

# Source maps, and the parts of libraries that no page of ours loads.
UNUSED = ["*.map", "redoc", "rest_framework"]
# A server that is being replaced may still be reading an older version.
VERSIONS_KEPT = 3


def publish() -> str:
    """Put the files in the data folder, unless they are there already, and give their version."""
    files = _sources()
    digest = hashlib.sha256()
    for name, source in sorted(files.items()):
        digest.update(name.encode() + source.read_bytes())
    version = digest.hexdigest()[:12]

    root = settings.HOME / "static"
    root.mkdir(exist_ok=True)
    if not (root / version).exists():
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            draft = Path(scratch, version)
            _copy(files, draft)
            with contextlib.suppress(OSError):  # Another server was quicker.
                draft.rename(root / version)
    (root / version).touch()
    for old in sorted(root.iterdir(), key=lambda path: path.stat().st_mtime)[:-VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return version


def _sources() -> dict[str, Path]:
    files: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list(UNUSED):
            files.setdefault(name, Path(storage.path(name)))
    return files


def _copy(files: dict[str, Path], folder: Path) -> None:
    compressor = Compressor(use_brotli=False, quiet=True)
    for name, source in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        if compressor.should_compress(name):
            compressor.compress(str(copy))
