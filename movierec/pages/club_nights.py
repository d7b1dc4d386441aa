"""A club's night: who is here, films for them, the shortlist and the vote."""

from collections.abc import Callable
from typing import Any
from zlib import crc32

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from movierec.clubs import queries, services
from movierec.clubs.models import Membership
from movierec.clubs.options import OptionsSerializer
from movierec.clubs.picks import MOST_PICKS, Strategy, pick_films
from movierec.discovery.programme import showings_of
from movierec.discovery.ways_to_watch import ways_to_watch
from movierec.media.libraries.queries import has_library
from movierec.movies.models import Movie, age_limit_of
from movierec.movies.search import search
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.clubs import membership
from movierec.pages.refusals import valid
from movierec.pages.toasts import toast

PAGE_SIZE = 10
PAST_NIGHTS = 5
MATCHES = 5


class CandidateForm(forms.Form):
    movie = forms.IntegerField()
    on = forms.BooleanField(required=False)


class AttendanceForm(forms.Form):
    member = forms.IntegerField()
    present = forms.BooleanField(required=False)


class NewNightForm(forms.Form):
    ending = forms.IntegerField()


class TitleSearchForm(forms.Form):
    title = forms.CharField(required=False, max_length=200)


@member_required
@require_safe
def night(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    form = OptionsSerializer(data=request.GET, context={"user": request.user})
    if not form.is_valid():
        cleared = _("Those filters didn’t make sense, so they were cleared.")
        messages.error(request, (form.errors.get("list") or form.errors.get("ask", [cleared]))[0])
        return redirect(me.club)
    context = _shared_state(me)
    asked = Paginator(range(MOST_PICKS), PAGE_SIZE).get_page(request.GET.get("page"))
    picks = pick_films(me.club, **form.validated_data, offset=asked[0], limit=PAGE_SIZE)
    lists, chosen_list = queries.lists_to_pick_from(request.user), form.validated_data["movie_list"]
    context |= {
        "lists": [chosen_list, *lists] if chosen_list and chosen_list not in lists else lists,
        "has_library": has_library([member.user_id for member in context["roster"]]),
        "options": form.validated_data,
        "strategies": Strategy.choices,
        "picks": picks,
        "page": Paginator(range(picks.total), PAGE_SIZE).get_page(asked.number),
        "past_nights": queries.nights_of(me.club, request.user).filter(current=False)[:PAST_NIGHTS],
    }
    if title := valid(TitleSearchForm(request.GET))["title"]:
        ids = search(title, request.user, people=0).results.ids
        found = Movie.objects.listed().suitable_for(*context["audience"]).in_bulk(ids)
        context |= {"title": title, "found": [found[pk] for pk in ids if pk in found][:MATCHES]}
    return render(request, "clubs/night.html", context)


@member_required
@require_safe
def tally(request: MemberRequest, pk: int) -> HttpResponse:
    """The page asks for this every few seconds, to show what the other members have done."""
    state = _shared_state(membership(request, pk))
    if request.headers.get("X-Tally") == state["tally"] and not _picks_are_old(request, state):
        return HttpResponse(status=204)
    return _update(request, state)


@member_required
@require_POST
def attend(request: MemberRequest, pk: int) -> HttpResponse:
    me, data = membership(request, pk), valid(AttendanceForm(request.POST))
    return _change(
        request, services.set_attendance, me, member_id=data["member"], present=data["present"]
    )


@member_required
@require_POST
def shortlist(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    movie, on = _film(request)
    service = services.shortlist if on else services.remove_from_shortlist
    return _change(request, service, me, movie=movie)


@member_required
@require_POST
def vote(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    movie, on = _film(request)
    return _change(request, services.vote, me, movie=movie, on=on)


@member_required
@require_POST
def choose(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    movie, _on = _film(request)
    return _change(request, services.close_night, me, movie=movie)


@member_required
@require_POST
def reopen(request: MemberRequest, pk: int) -> HttpResponse:
    return _change(request, services.reopen_night, membership(request, pk))


@member_required
@require_POST
def clear(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    return _change(request, services.start_new_night, me, **valid(NewNightForm(request.POST)))


def _film(request: MemberRequest) -> tuple[Movie, bool]:
    data = valid(CandidateForm(request.POST))
    return get_object_or_404(Movie.objects.listed(), pk=data["movie"]), data["on"]


def _change(
    request: MemberRequest, service: Callable[..., object], me: Membership, **arguments: Any
) -> HttpResponse:
    """Call a service, and answer with the night as it now stands, even if the service refused."""
    refusal = ""
    try:
        service(by=me, **arguments)
    except ValidationError as error:
        refusal = " ".join(error.messages)
    if request.htmx:
        error_toast = refusal and toast(request, refusal, error=True)
        return _update(request, _shared_state(me) | {"toast": error_toast})
    if refusal:
        messages.error(request, refusal)
    return redirect(reverse("club", args=[me.club_id], query=request.GET))


def _update(request: MemberRequest, state: dict[str, Any]) -> HttpResponse:
    """The attendance and the shortlist. The picks are slower, so they reload only if they must."""
    response = render(request, "clubs/update.html", state)
    if _picks_are_old(request, state):
        trigger_client_event(response, "picks-changed")
    return response


def _picks_are_old(request: MemberRequest, state: dict[str, Any]) -> bool:
    stamp = request.POST.get("picks") or request.GET.get("picks")
    return stamp not in (None, state["picks_stamp"])


def _shared_state(me: Membership) -> dict[str, Any]:
    """What every member's page shows alike, with checksums that tell a page when to refresh."""
    roster = list(queries.active_members(me.club))
    audience = queries.audience(me, roster)
    age_limit = age_limit_of(*audience)
    shortlist, closed = queries.shortlist_of(me.club, audience), queries.closed_night(me.club)
    chosen = queries.nights_of(me.club, me.user).filter(current=True).first() if closed else None
    shortlisted = [film.movie.pk for film in shortlist.films]
    attendance = [(member.pk, member.present) for member in roster]
    return {
        "me": me,
        "club": me.club,
        "roster": roster,
        "anyone_present": any(member.present for member in roster),
        "me_present": (me.pk, True) in attendance,
        "shortlist": shortlist,
        "shortlisted": shortlisted,
        "closed": closed,
        "night_key": queries.night_key(me.club),
        "chosen": chosen,
        "ways": chosen and ways_to_watch(me.user, chosen.movie),
        "showings": chosen and showings_of(me.user, chosen.movie),
        "audience": audience,
        "age_limit": age_limit,
        "tally": _checksum(attendance, shortlist, closed, age_limit),
        "picks_stamp": _checksum(attendance, shortlisted, closed, age_limit),
    }


def _checksum(*values: object) -> str:
    return str(crc32(repr(values).encode()))


urlpatterns = [
    path("clubs/<int:pk>/", night, name="club"),
    path("clubs/<int:pk>/present/", attend, name="club_present"),
    path("clubs/<int:pk>/tally/", tally, name="club_tally"),
    path("clubs/<int:pk>/shortlist/", shortlist, name="club_shortlist"),
    path("clubs/<int:pk>/shortlist/clear/", clear, name="club_clear"),
    path("clubs/<int:pk>/vote/", vote, name="club_vote"),
    path("clubs/<int:pk>/choose/", choose, name="club_choose"),
    path("clubs/<int:pk>/reopen/", reopen, name="club_reopen"),
]
