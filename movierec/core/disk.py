"""What to do about a full disk."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, transaction

logger = logging.getLogger(__name__)

LEAST_FREE_BYTES = 4 * 2**20


def disk_is_full() -> bool:
    """Whether the data folder's disk has too little room left to count on a write."""
    return shutil.disk_usage(settings.HOME).free < LEAST_FREE_BYTES


@contextmanager
def optional_write() -> Iterator[None]:
    """A transaction that a page can do without, such as storing a result or counting a view.

    If the database can't take it, as on a full disk, it is dropped and the page is still shown.
    """
    try:
        with transaction.atomic():
            yield
    except OperationalError as error:
        logger.warning("Could not save what a page had worked out: %s", error)
