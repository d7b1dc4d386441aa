"""The rows of a list that is being arranged. Their markup is in templates/ui/macros/lists.html."""

from django.core.paginator import Page
from django.template import Context, Library

from movierec.lists.models import ListEntry, NamedList
from movierec.pages.macros import macros

register = Library()


@register.simple_tag(takes_context=True)
def list_entry_rows(context: Context, movie_list: NamedList, page: "Page[ListEntry]") -> str:
    token = str(context["csrf_token"])
    return macros("lists.html").entry_rows(movie_list.pk, list(page), page.start_index(), token)
