"""The design system's template tags, other than those for films."""

from typing import Any

from django.core.paginator import Page
from django.forms import BaseForm, BoundField
from django.template import Context, Library

from movierec.core.submissions.drafts import OPT_IN, pop_draft, typed_fields
from movierec.pages import posters, toasts

register = Library()
register.filter("undo", toasts.undo_of)


@register.inclusion_tag("ui/field.html")
def field(bound: BoundField) -> dict[str, Any]:
    return {"field": bound}


@register.inclusion_tag("ui/fields.html")
def fields(form: BaseForm) -> dict[str, Any]:
    return {"form": form}


@register.inclusion_tag("ui/pagination.html", takes_context=True)
def pagination(context: Context, page: Page, parameter: str = "page") -> dict[str, Any]:
    request = context["request"]

    def url(number: int) -> str:
        query = request.GET.copy()
        query[parameter] = number
        return f"?{query.urlencode()}"

    return {
        "number": page.number,
        "pages": page.paginator.num_pages,
        "previous": page.has_previous() and url(page.number - 1),
        "next": page.has_next() and url(page.number + 1),
    }


@register.inclusion_tag("ui/empty.html")
def empty(
    title: str, text: str = "", href: str = "", action: str = "", icon: str = "film"
) -> dict[str, str]:
    return {"title": title, "text": text, "href": href, "action": action, "icon": icon}


@register.inclusion_tag("ui/avatar.html")
def avatar(name: str, size: str = "") -> dict[str, Any]:
    return {"name": name, "size": size, "hue": posters.avatar_hue(name)}


@register.inclusion_tag("ui/keep_typing.html", takes_context=True)
def keep_typing(context: Context, names: str | BaseForm) -> dict[str, Any]:
    """Put it in a form, to keep these fields if the session ends. Never name a secret."""
    names = names if isinstance(names, str) else " ".join(names.fields)
    return {"name": OPT_IN, "value": f"{context['request'].user.pk} {names}"}


@register.inclusion_tag("ui/draft.html", takes_context=True)
def draft(context: Context) -> dict[str, Any]:
    """What was typed on this page but not accepted. Its sentences are shown for copying."""
    request = context.get("request")
    kept = pop_draft(request) if request and hasattr(request, "session") else None
    return {"draft": kept, "text": kept and _sentences(kept["fields"])}


@register.simple_tag(takes_context=True)
def typed_text(context: Context) -> str:
    """The sentences in the form that an error page is refusing."""
    request = context.get("request")
    return _sentences(typed_fields(request)) if request else ""


def _sentences(fields: dict[str, list[str]]) -> str:
    return "\n\n".join(value for values in fields.values() for value in values if " " in value)
