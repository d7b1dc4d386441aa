"""Fetching a MovieLens release by name."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.catalogue.datasets import releases
from movierec.core import http
from movierec.core.jobs.services import JobFailed, Progress

LARGEST = 2 * 2**30


@contextmanager
def downloaded(name: str, progress: Progress) -> Iterator[Path]:
    """The release's zip, in a temporary folder."""
    url = f"{releases.ADDRESS}/{name}.zip"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.zip")
        try:
            _fetch(url, path, progress)
        except http.ServiceError as error:
            message = _(
                "%(url)s could not be downloaded. %(reason)s Try again, or fetch it another "
                "way and give the file to the command."
            )
            raise JobFailed(message % {"url": url, "reason": error}) from None
        yield path


def _fetch(url: str, path: Path, progress: Progress) -> None:
    stage = gettext_noop("Downloading")
    progress(stage, 0)
    with http.download(url) as body, path.open("wb") as file:
        size = body.size or LARGEST
        while chunk := body.read(2**20):
            file.write(chunk)
            if max(size, file.tell()) > LARGEST:
                raise JobFailed(_("The download is larger than 2 GB, so it is not a release."))
            progress(stage, min(file.tell() / size, 1))
