"""Reading the filters in a page's address."""

from django.utils.translation import gettext as _

from filtering.queries import Filters, FiltersSerializer
from movierec.pages.access import Request

YEARS = ("year_from", "year_to")


def read_filters(request: Request) -> tuple[Filters, list[str]]:
    """The filters that make sense, and what was wrong with the others."""
    query, problems = request.GET.copy(), []
    for name in YEARS:
        if 0 < len(year := query.get(name, "").strip()) < 4 and year.isdecimal():
            problems.append(_("Write the year in full, such as 2024."))
            del query[name]
    form = FiltersSerializer(data=query)
    if not form.is_valid():
        problems.append(_("Some of the filters in the address made no sense, and were left out."))
        for name in form.errors:
            del query[name]
    return FiltersSerializer.read(query), list(dict.fromkeys(problems))


def user_ids(request: Request) -> list[int]:
    return [request.user.pk] if request.user.pk else []
