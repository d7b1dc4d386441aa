"""The data folder."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def prepare_folder(home: Path) -> None:
    """Raises OSError, with the remedy, unless this process can write there."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in filter(os.path.exists, [home, home / "secret_key", home / "db.sqlite3"]):
        if not os.access(path, os.R_OK if path.name == "secret_key" else os.R_OK | os.W_OK):
            owner, ours = path.stat(), f"{os.getuid()}:{os.getgid()}"
            raise PermissionError(
                f"{path} belongs to user {owner.st_uid}, and user {os.getuid()} can't write to it."
                f" In Docker, run as its owner with --user {owner.st_uid}:{owner.st_gid}, or give"
                f" it away with chown -R {ours}. Check too that it isn't mounted read-only."
            )


def secret_key(home: Path) -> str:
    """The site's key, generated at the first start and readable only by its owner."""
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
