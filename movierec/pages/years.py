"""Your year in film."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_safe

from movierec.discovery.years import diary_years, year_in_film
from movierec.movies.titles import YEARS
from movierec.pages.access import MemberRequest, member_required


@member_required
@require_safe
def latest_year(request: MemberRequest) -> HttpResponse:
    """In January that is the year just ended, if the diary has it."""
    today, years = timezone.localdate(), diary_years(request.user)
    if today.month == 1 and today.year - 1 in years:
        return redirect("year", today.year - 1)
    return redirect("year", years[0] if years else today.year)


@member_required
@require_safe
def year(request: MemberRequest, year: int) -> HttpResponse:
    if year not in YEARS:
        raise Http404
    found = year_in_film(request.user, year)
    context = {
        "year": found,
        "years": diary_years(request.user),
        "viewings": [(month.month, month.viewings) for month in found.months],
        "hours": [(month.month, month.hours) for month in found.months],
    }
    return render(request, "years/year.html", context)


urlpatterns = [
    path("year/", latest_year, name="latest_year"),
    path("year/<int:year>/", year, name="year"),
]
