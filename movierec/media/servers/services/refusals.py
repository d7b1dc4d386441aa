from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from movierec.core.jobs.services import JobFailed
from movierec.media.servers.clients.base import TokenRefused


@contextmanager
def failure_as_refusal(if_unauthorised: str = "") -> Iterator[None]:
    """Turn a server's failure into the error that pages and the API show."""
    try:
        yield
    except TokenRefused as error:
        raise ValidationError(if_unauthorised or str(error)) from None
    except JobFailed as error:
        raise ValidationError(str(error)) from None
