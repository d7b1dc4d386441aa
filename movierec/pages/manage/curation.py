"""The admin's pages for confirming, adding, correcting and merging films."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.catalogue.curation import listing, queries, services
from movierec.catalogue.curation.forms import DecisionForm, MovieForm
from movierec.catalogue.curation.merging import WouldDropRatings, merge_by_admin
from movierec.core.submissions.once import once
from movierec.movies.facts import Facts
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.movies.queries import facts_of, visible_movie
from movierec.movies.search import search
from movierec.pages import toasts
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, refusal_in_form, valid

PAGE = 15
DONE = {
    "confirm": ngettext_lazy("Confirmed %(count)d film.", "Confirmed %(count)d films.", "count"),
    "merge": ngettext_lazy("Merged %(count)d film.", "Merged %(count)d films.", "count"),
    "dismiss": ngettext_lazy("Dismissed %(count)d film.", "Dismissed %(count)d films.", "count"),
    "restore": ngettext_lazy("Put back %(count)d film.", "Put back %(count)d films.", "count"),
}
LEFT = {
    "confirm": gettext_lazy("Those that may be the same as a listed film are still waiting."),
    "merge": gettext_lazy(
        "A film is merged only if it looks like exactly one listed film, and no member has both."
        " At most %(most)d are merged at a time."
    ),
}


@admin_required
@require_safe
def manage_curation(request: MemberRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    dismissed = request.GET.get("dismissed") == "1"
    waiting = queries.unlisted_movies(dismissed=dismissed).only(*CARD_FIELDS)
    films = search(text, request.user, limit=None, people=0).results if text else waiting
    page = Paginator(films, PAGE).get_page(request.GET.get("page"))
    context = {
        "q": text,
        "page": page,
        "films": queries.with_possible_duplicates(list(page)),
        "dismissed": dismissed,
        **Movie.objects.filter(listed=False).aggregate(
            last=Max("pk"), dismissed_count=Count("pk", filter=Q(dismissed=True))
        ),
    }
    return render(request, "curation/manage.html", context)


@admin_required
@require_POST
@once
def decide(request: MemberRequest) -> HttpResponse:
    """Confirm, merge, dismiss or restore the ticked films, or all that the page counted."""
    given = valid(DecisionForm(request.POST))
    action, ids = given["action"], given["films"]
    if given["all_up_to"]:
        waiting = queries.unlisted_movies(dismissed=action == "restore")
        ids = list(waiting.filter(pk__lte=given["all_up_to"]).values_list("pk", flat=True))
    elif not ids:
        return toasts.confirm(request, _("Tick some films first."), error=True)
    count = listing.DECISIONS[action](movie_ids=ids)
    sentences = [DONE[action] % {"count": count}]
    if count < len(ids) and action in LEFT:
        sentences.append(LEFT[action] % {"most": listing.MOST_MERGED})
    return toasts.confirm(request, " ".join(sentences))


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
@once
def edit(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    movie = None if pk is None else get_object_or_404(Movie, pk=pk)
    facts = facts_of([movie.pk])[movie.pk] if movie else Facts()
    form = MovieForm(request.POST if request.method == "POST" else None, facts)
    if form.is_valid():
        with refusal_in_form(form):
            confirmed = "confirm" in request.POST
            saved = services.save_movie(movie=movie, facts=form.facts(), confirm=confirmed)
            text = _("%(film)s is now listed for everyone.") if confirmed else _("Saved %(film)s.")
            messages.success(request, text % {"film": saved})
            return redirect("curation_edit", saved.pk)
    return render(request, "curation/edit.html", {"movie": movie, "form": form})


@admin_required
@require_POST
def confirm(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    try:
        services.confirm_movie(movie=movie)
    except ValidationError as error:
        return toasts.confirm(request, error.messages[0], error=True)
    return toasts.confirm(request, _("%(film)s is now listed for everyone.") % {"film": movie})


@admin_required
@require_POST
@once
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    with refusal_as_message(request):
        services.delete_movie(movie=movie)
        messages.success(request, _("Deleted %(film)s.") % {"film": movie})
        return redirect("manage_curation")
    return redirect("curation_edit", pk)


@admin_required
@require_safe
def choose_duplicate(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    text = request.GET.get("q", "").strip() or movie.title
    found = search(text, request.user, limit=PAGE, people=0).movies
    context = {"movie": movie, "q": text, "films": [film for film in found if film != movie]}
    return render(request, "curation/merge.html", context)


@admin_required
@require_POST
def merge(request: MemberRequest, pk: int, into: int) -> HttpResponse:
    duplicate, kept = visible_movie(request.user, pk), visible_movie(request.user, into)
    if duplicate.pk != pk:
        messages.info(
            request, _("That film was merged into %(film)s already.") % {"film": duplicate}
        )
        return redirect("manage_curation")
    with refusal_as_message(request):
        try:
            drop_ratings = "drop_ratings" in request.POST
            kept = merge_by_admin(duplicate=duplicate, into=kept, drop_ratings=drop_ratings)
        except WouldDropRatings as warning:
            context = {"movie": duplicate, "kept": kept, "warning": warning.message}
            return render(request, "curation/drop_ratings.html", context)
        text = _("Merged %(duplicate)s into %(film)s.") % {"duplicate": duplicate, "film": kept}
        messages.success(request, text)
    return redirect("manage_curation")


urlpatterns = [
    path("manage/films/", manage_curation, name="manage_curation"),
    path("manage/films/decide/", decide, name="curation_decide"),
    path("manage/films/add/", edit, name="curation_add"),
    path("manage/films/<int:pk>/", edit, name="curation_edit"),
    path("manage/films/<int:pk>/confirm/", confirm, name="curation_confirm"),
    path("manage/films/<int:pk>/delete/", delete, name="curation_delete"),
    path("manage/films/<int:pk>/merge/", choose_duplicate, name="curation_twins"),
    path("manage/films/<int:pk>/merge/<int:into>/", merge, name="curation_merge"),
]
