"""Showing the ValidationError of a service to the member."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))


@contextmanager
def refusal_in_form(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


def valid(form: BaseForm) -> dict[str, Any]:
    """The values of a form that the page itself can't have filled in wrongly, or a 400."""
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data
