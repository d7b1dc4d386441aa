"""In cinemas."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from movierec.cinemas.models import Cinema
from movierec.discovery.programme import ProgrammeQuerySerializer, When, by_film, programme
from movierec.pages.access import MemberRequest, member_required

FILMS_A_PAGE = 20
DISTANCES_KM = ["2", "5", "15", "50"]


@member_required
@require_http_methods(["GET", "HEAD", "POST"])
def in_cinemas(request: MemberRequest) -> HttpResponse:
    """The page's script asks by POST, which keeps a position out of the history and of logs."""
    if not (cinemas := list(Cinema.objects.only("name").order_by("name"))):
        raise Http404
    asked = request.POST or request.GET
    form = ProgrammeQuerySerializer(data=asked)
    options = form.validated_data if form.is_valid() else {}
    billings = by_film(programme(request.user, **options))
    context = {
        "asked": asked,
        "problems": [errors[0] for errors in form.errors.values()],
        "cinemas": cinemas,
        "whens": When.choices,
        "distances": DISTANCES_KM,
        "located": options.get("near"),
        "page": Paginator(billings, FILMS_A_PAGE).get_page(asked.get("page")),
    }
    return render(request, "cinemas/programme.html", context)


urlpatterns = [path("cinemas/", in_cinemas, name="in_cinemas")]
