"""The data folder."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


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
