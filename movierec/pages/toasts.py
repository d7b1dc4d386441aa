"""Telling a member that something was done, with a way to take it back."""

import json
from typing import Any, TypedDict

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string

from movierec.core.submissions.origin import referring_page
from movierec.pages.access import Request


class Undo(TypedDict):
    """The POST that reverses an action."""

    url: str
    fields: dict[str, Any]


def toast(request: Request, text: str, undo: Undo | None = None, *, error: bool = False) -> str:
    """Markup to add to any htmx response."""
    context = {"text": text, "undo": undo, "error": error}
    return render_to_string("ui/toast.html", context, request)


def confirm(
    request: Request, text: str, undo: Undo | None = None, *, error: bool = False
) -> HttpResponse:
    """The whole answer to a POST: a toast for htmx, or else the page it came from and a message."""
    if request.htmx:
        return HttpResponse(toast(request, text, undo, error=error), status=422 if error else 200)
    level = messages.ERROR if error else messages.SUCCESS
    messages.add_message(request, level, text, extra_tags=json.dumps(undo) if undo else "")
    return HttpResponseRedirect(referring_page(request))


def undo_of(message: Message) -> Any:
    tags = message.extra_tags or ""
    return json.loads(tags) if tags.startswith("{") else None
