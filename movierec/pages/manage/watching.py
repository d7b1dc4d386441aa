"""Where films can be watched: the cinemas, a Seerr, and the country for streaming."""

from babel.core import get_global
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from movierec.cinemas import queries, services
from movierec.cinemas.models import LONGEST_ADDRESS, LONGEST_NAME, Cinema
from movierec.core.jobs import services as jobs
from movierec.movies.countries import reader_locale
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_in_form
from movierec.users.queries import site_settings
from movierec.users.services import change_site_settings


class CinemaForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    address = forms.CharField(
        label=_("Its calendar’s address"),
        help_text=_("An iCalendar feed, which is read every day."),
        max_length=LONGEST_ADDRESS,
        required=False,
    )
    file = forms.FileField(label=_("Or an .ics file"), required=False)
    at = forms.CharField(
        label=_("Position"),
        help_text=_("Such as 51.545,-0.055. Leave it empty if the calendar gives it."),
        max_length=60,
        required=False,
    )


def _countries() -> list[tuple[str, str]]:
    names = reader_locale().territories
    codes = filter(str.isalpha, set(get_global("zone_territories").values()))
    known = sorted((names.get(code, code), code) for code in codes)
    return [("", gettext("That of the site’s time zone")), *((code, name) for name, code in known)]


class LinksForm(forms.Form):
    seerr_url = forms.CharField(
        label=_("The address of your Seerr"),
        help_text=_("Films then get a Request link, where members ask under their own account."),
        required=False,
    )
    country = forms.ChoiceField(
        label=_("Country, for streaming"), choices=_countries, required=False
    )
    letterboxd_feeds = forms.BooleanField(
        label=_("Let members follow their Letterboxd diaries"),
        help_text=_("The site then reads their public feeds from letterboxd.com."),
        required=False,
    )


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def manage_watching(request: MemberRequest) -> HttpResponse:
    adding, saving = "add" in request.POST, "save" in request.POST
    cinema_form = CinemaForm(request.POST, request.FILES) if adding else CinemaForm()
    links_form = LinksForm(request.POST if saving else None, initial=vars(site_settings()))
    if cinema_form.is_valid():
        with refusal_in_form(cinema_form):
            services.add_cinema(**cinema_form.cleaned_data)
            return redirect("manage_watching")
    if links_form.is_valid():
        with refusal_in_form(links_form):
            change_site_settings(**links_form.cleaned_data)
            messages.success(request, gettext("Your settings are saved."))
            return redirect("manage_watching")
    cinemas = queries.cinemas_with_counts()
    context = {"cinemas": cinemas, "cinema_form": cinema_form, "links_form": links_form}
    return render(request, "cinemas/manage.html", context)


@admin_required
@require_POST
def change_cinema(request: MemberRequest, pk: int) -> HttpResponse:
    if "remove" in request.POST:
        Cinema.objects.filter(pk=pk).delete()
    else:
        jobs.restart([get_object_or_404(Cinema, pk=pk)])
    return redirect("manage_watching")


urlpatterns = [
    path("manage/watching/", manage_watching, name="manage_watching"),
    path("manage/watching/cinemas/<int:pk>/", change_cinema, name="cinema_change"),
]
