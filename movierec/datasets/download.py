"""Fetching a MovieLens release by name."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.core.jobs.services import JobFailed, Progress
from movierec.datasets import releases

LARGEST = 2 * 2**30
TIMEOUT = 60


@contextmanager
def downloaded(name: str, progress: Progress) -> Iterator[Path]:
    """The release's zip, in a temporary folder."""
    url = f"{releases.ADDRESS}/{name}.zip"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.zip")
        try:
            _fetch(url, path, progress)
        except httpx.HTTPError as error:
            message = _(
                "%(url)s could not be downloaded (%(reason)s). Try again, or fetch it another "
                "way and give the file to import_dataset."
            )
            status = isinstance(error, httpx.HTTPStatusError) and error.response.status_code
            reason = f"HTTP {status}" if status else str(error) or type(error).__name__
            raise JobFailed(message % {"url": url, "reason": reason}) from None
        yield path


def _fetch(url: str, path: Path, progress: Progress) -> None:
    stage = gettext_noop("Downloading")
    progress(stage, 0)
    with (
        httpx.stream("GET", url, timeout=TIMEOUT, follow_redirects=True) as response,
        path.open("wb") as file,
    ):
        response.raise_for_status()
        size = int(response.headers.get("Content-Length") or 0) or LARGEST
        for chunk in response.iter_bytes(2**20):
            file.write(chunk)
            if max(size, file.tell()) > LARGEST:
                raise JobFailed(_("The download is larger than 2 GB, so it is not a release."))
            progress(stage, min(file.tell() / size, 1))
