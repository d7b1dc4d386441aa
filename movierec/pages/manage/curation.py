"""The admin's pages for confirming, adding, correcting and merging films."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.curation import queries, services
from movierec.curation.forms import MovieForm
from movierec.curation.merging import merge_movies
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.movies.search import search
from movierec.pages import toasts
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, refusal_in_form

PAGE = 15


@admin_required
@require_safe
def manage_curation(request: MemberRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    films = search(text, request.user, people=0).movies if text else queries.unlisted_movies()
    page = Paginator(films, PAGE).get_page(request.GET.get("page"))
    context = {"q": text, "page": page, "films": queries.with_possible_duplicates(list(page))}
    return render(request, "curation/manage.html", context)


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    movie = None if pk is None else get_object_or_404(Movie, pk=pk)
    facts = facts_of([movie.pk])[movie.pk] if movie else Facts()
    form = MovieForm(request.POST if request.method == "POST" else None, facts)
    if form.is_valid():
        with refusal_in_form(form):
            saved = services.save_movie(movie=movie, facts=form.facts())
            messages.success(request, _("Saved %(film)s.") % {"film": saved})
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
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    with refusal_as_message(request):
        services.delete_movie(movie=movie)
        messages.success(request, _("Deleted %(film)s.") % {"film": movie})
        return redirect("manage_curation")
    return redirect("curation_edit", pk)


@admin_required
@require_safe
def choose_twin(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    text = request.GET.get("q", "").strip() or movie.title
    found = search(text, request.user, limit=PAGE, people=0).movies
    context = {"movie": movie, "q": text, "films": [film for film in found if film != movie]}
    return render(request, "curation/merge.html", context)


@admin_required
@require_POST
def merge(request: MemberRequest, pk: int, into: int) -> HttpResponse:
    duplicate = get_object_or_404(Movie, pk=pk)
    with refusal_as_message(request):
        kept = merge_movies(duplicate=duplicate, into=get_object_or_404(Movie, pk=into))
        text = _("Merged %(duplicate)s into %(film)s.") % {"duplicate": duplicate, "film": kept}
        messages.success(request, text)
    return redirect("manage_curation")


urlpatterns = [
    path("manage/films/", manage_curation, name="manage_curation"),
    path("manage/films/add/", edit, name="curation_add"),
    path("manage/films/<int:pk>/", edit, name="curation_edit"),
    path("manage/films/<int:pk>/confirm/", confirm, name="curation_confirm"),
    path("manage/films/<int:pk>/delete/", delete, name="curation_delete"),
    path("manage/films/<int:pk>/merge/", choose_twin, name="curation_twins"),
    path("manage/films/<int:pk>/merge/<int:into>/", merge, name="curation_merge"),
]
