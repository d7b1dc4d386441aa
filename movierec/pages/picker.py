"""The taste picker, which follows sign-up."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from movierec.discovery import picker
from movierec.movies.search import search
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.movies import visible_film
from movierec.pages.refusals import valid

VERDICTS = {
    1: gettext_lazy("Awful"),
    2: gettext_lazy("Weak"),
    3: gettext_lazy("Fine"),
    4: gettext_lazy("Good"),
    5: gettext_lazy("Loved it"),
}
MATCHES = 6


class AnswerForm(forms.Form):
    stars = forms.TypedChoiceField(choices=VERDICTS, coerce=int, required=False, empty_value=None)


@require_safe
@member_required
def show(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    """The next card, or with `pk` a film that they searched for."""
    this_round = picker.current_round(request.user)
    if pk is None:
        return _page(request, this_round)
    movie = visible_film(request, pk)
    rating = request.user.ratings.filter(movie=movie).first()
    return _page(request, this_round._replace(card=movie), rating=rating)


@require_safe
@member_required
def find(request: MemberRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    found = {"query": query, "matches": search(query, request.user, limit=MATCHES, people=0).movies}
    if request.htmx:
        return render(request, "picker/matches.html", found)
    return _page(request, picker.current_round(request.user), **found)


@require_POST
@member_required
def answer(request: MemberRequest, pk: int) -> HttpResponse:
    stars = valid(AnswerForm(request.POST))["stars"]
    picker.answer(user=request.user, movie=visible_film(request, pk), stars=stars)
    this_round = picker.current_round(request.user)
    if not this_round.card:
        return _finish(request)
    return _page(request, this_round) if request.htmx else redirect("picker")


@require_POST
@member_required
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    picker.take_back(user=request.user, movie=visible_film(request, pk))
    return redirect("picker_card", pk)


@require_POST
@member_required
def finish(request: MemberRequest) -> HttpResponse:
    return _finish(request)


def _finish(request: MemberRequest) -> HttpResponse:
    picker.end_round(user=request.user)
    if request.user.ratings.exists():
        messages.success(request, _("Here is your list. Every film that you rate makes it better."))
    url = reverse("for_you")
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _page(request: MemberRequest, this_round: picker.Round, **more: object) -> HttpResponse:
    context = {"round": this_round, "cards": picker.CARDS, "verdicts": VERDICTS, **more}
    return render(request, "picker/round.html" if request.htmx else "picker/picker.html", context)


urlpatterns = [
    path("welcome/", show, name="picker"),
    path("welcome/search/", find, name="picker_search"),
    path("welcome/finish/", finish, name="picker_finish"),
    path("welcome/<int:pk>/", show, name="picker_card"),
    path("welcome/<int:pk>/answer/", answer, name="picker_answer"),
    path("welcome/<int:pk>/undo/", undo, name="picker_undo"),
]
