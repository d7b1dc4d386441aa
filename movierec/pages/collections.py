"""Collections: films that fit one name."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from movierec.discovery.collections import collection_at, films_of, overviews
from movierec.pages.access import Request

PAGE_SIZE = 36


@require_safe
def collections(request: Request) -> HttpResponse:
    return render(request, "collections/list.html", {"overviews": overviews(request.user)})


@require_safe
def collection(request: Request, pk: int) -> HttpResponse:
    found = collection_at(pk)
    if not found:
        messages.info(request, _("That collection has been regrouped. Here are today’s."))
        return redirect("collections")
    if found.pk != pk:
        return redirect(found)
    page = Paginator(films_of(found, request.user), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "collections/collection.html", {"collection": found, "page": page})


urlpatterns = [
    path("collections/", collections, name="collections"),
    path("collections/<int:pk>/", collection, name="collection"),
]
