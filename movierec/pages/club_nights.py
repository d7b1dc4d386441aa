"""A club's night: who is here, films for them, the shortlist and the vote."""

from typing import Any
from zlib import crc32

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from movierec.clubs import queries, services
from movierec.clubs.models import Membership
from movierec.clubs.options import OptionsSerializer
from movierec.clubs.picks import MOST_PICKS, Strategy, pick_films
from movierec.movies.models import Movie
from movierec.movies.search import search
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.clubs import membership
from movierec.pages.refusals import refusal_as_message, valid

A_PAGE = 10


class FilmForm(forms.Form):
    movie = forms.IntegerField()
    on = forms.BooleanField(required=False)


class FindForm(forms.Form):
    title = forms.CharField(required=False, max_length=200)


@member_required
@require_safe
def night(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    roster = list(queries.roster(me.club))
    present = [member for member in roster if member.present]
    form = OptionsSerializer(data=request.GET)
    if not form.is_valid():
        messages.error(request, _("Those filters didn’t make sense, so they were cleared."))
        return redirect(me.club)
    asked = Paginator(range(MOST_PICKS), A_PAGE).get_page(request.GET.get("page"))
    picks = pick_films(present, **form.validated_data, offset=asked[0], limit=A_PAGE)
    context = {
        **_shortlist(me),
        "roster": roster,
        "present": present,
        "options": form.validated_data,
        "strategies": Strategy.choices,
        "picks": picks,
        "page": Paginator(range(picks.total), A_PAGE).get_page(asked.number),
    }
    if title := valid(FindForm(request.GET))["title"]:
        found = search(title, request.user, limit=5, people=0).movies
        context |= {"title": title, "found": [movie for movie in found if movie.listed]}
    return render(request, "clubs/night.html", context)


@member_required
@require_POST
def tick(request: MemberRequest, pk: int) -> HttpResponse:
    me, ticked = membership(request, pk), request.POST.getlist("present")
    present = [member.pk for member in queries.roster(me.club) if str(member.pk) in ticked]
    with refusal_as_message(request):
        services.set_present(by=me, member_ids=present)
    return _back(request, pk)


@member_required
@require_safe
def tally(request: MemberRequest, pk: int) -> HttpResponse:
    """The shortlist alone, which the page asks for again and again to show others' votes."""
    context = _shortlist(membership(request, pk))
    if request.headers.get("X-Tally") == context["tally"]:
        return HttpResponse(status=204)
    return render(request, "clubs/shortlist.html", context)


@member_required
@require_POST
def shortlist(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    movie, on = _film(request)
    with refusal_as_message(request):
        (services.shortlist if on else services.unlist)(by=me, movie=movie)
    return _back(request, pk)


@member_required
@require_POST
def clear(request: MemberRequest, pk: int) -> HttpResponse:
    services.clear_shortlist(by=membership(request, pk))
    return _back(request, pk)


@member_required
@require_POST
def vote(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    movie, on = _film(request)
    with refusal_as_message(request):
        services.vote(by=me, movie=movie, on=on)
    return _back(request, pk)


def _film(request: MemberRequest) -> tuple[Movie, bool]:
    data = valid(FilmForm(request.POST))
    return get_object_or_404(Movie.objects.listed(), pk=data["movie"]), data["on"]


def _shortlist(me: Membership) -> dict[str, Any]:
    standings = queries.shortlist_of(me.club)
    votes = {standing.movie.pk: standing.voters for standing in standings}
    return {
        "me": me,
        "club": me.club,
        "shortlist": standings,
        "shortlisted": votes.keys(),
        "most_votes": max(map(len, votes.values()), default=0),
        "tally": str(crc32(repr(votes).encode())),
    }


def _back(request: MemberRequest, pk: int) -> HttpResponse:
    """The club's page, with the options that the form's address carried."""
    return redirect(reverse("club", args=[pk], query=request.GET))


urlpatterns = [
    path("clubs/<int:pk>/", night, name="club"),
    path("clubs/<int:pk>/present/", tick, name="club_present"),
    path("clubs/<int:pk>/tally/", tally, name="club_tally"),
    path("clubs/<int:pk>/shortlist/", shortlist, name="club_shortlist"),
    path("clubs/<int:pk>/shortlist/clear/", clear, name="club_clear"),
    path("clubs/<int:pk>/vote/", vote, name="club_vote"),
]
