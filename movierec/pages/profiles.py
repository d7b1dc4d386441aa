"""Public profiles."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import re_path
from django.views.decorators.http import require_safe

from movierec.movies.queries import within_age_limit
from movierec.pages.access import Request
from movierec.ratings.queries import ratings_of
from movierec.social.friends.queries import blocker_ids
from movierec.users import queries

PAGE_SIZE = 24


@require_safe
def profile(request: Request, username: str) -> HttpResponse:
    owner = get_object_or_404(
        queries.publishing(username).exclude(pk__in=blocker_ids(request.user))
    )
    order = "highest" if request.GET.get("sort") == "highest" else "recent"
    ratings = ratings_of(owner, order).filter(movie__listed=True)
    ratings = ratings if owner == request.user else within_age_limit(ratings, request.user)
    page = Paginator(ratings, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "members/profile.html", {"owner": owner, "page": page, "order": order})


urlpatterns = [re_path(rf"^members/{queries.USERNAME}/$", profile, name="member")]
