"""The admin's page for media servers."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from movierec.core.submissions.once import once
from movierec.media.libraries.models import Library, Server, ServerKind
from movierec.media.servers import queries
from movierec.media.servers.services import servers
from movierec.media.servers.sync import schedule
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_in_form


class ServerForm(forms.Form):
    address = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=300,
        help_text=gettext_lazy("As this site reaches it, such as http://192.168.1.10:8096."),
    )
    token = forms.CharField(
        label=gettext_lazy("API key or Plex token"),
        max_length=500,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=gettext_lazy("Leave it empty to keep the present one."),
    )
    public_address = forms.CharField(
        label=gettext_lazy("Address for Play links"),
        max_length=300,
        required=False,
        help_text=gettext_lazy("Only if members’ browsers reach it at another address."),
    )


class NewServerForm(ServerForm):
    field_order = ["kind"]

    kind = forms.ChoiceField(label=gettext_lazy("Kind"), choices=ServerKind.choices)
    token = forms.CharField(
        label=gettext_lazy("API key or Plex token"),
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=gettext_lazy(
            "Jellyfin and Emby make keys in the dashboard, under API Keys. In Plex, open a film’s "
            "Get Info, then View XML, and copy X-Plex-Token from the address."
        ),
    )


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters("token")
@once
def manage_servers(request: MemberRequest) -> HttpResponse:
    form = NewServerForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_in_form(form):
            servers.add_server(**form.cleaned_data)
            messages.success(request, _("The server is connected. Now choose its libraries."))
            return redirect("manage_servers")
    return render(request, "mediaservers/manage.html", {"servers": queries.servers(), "form": form})


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters("token")
def edit_server(request: MemberRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(Server, pk=pk)
    initial = {"address": server.address, "public_address": server.public_address}
    form = ServerForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusal_in_form(form):
            servers.change_server(server=server, **form.cleaned_data)
            return redirect("manage_servers")
    return render(request, "mediaservers/edit.html", {"server": server, "form": form})


@admin_required
@require_POST
def choose_library(request: MemberRequest, pk: int) -> HttpResponse:
    library = get_object_or_404(Library, pk=pk)
    servers.choose_library(library=library, chosen=request.POST.get("chosen") == "1")
    return redirect("manage_servers")


@admin_required
@require_POST
def sync_server(request: MemberRequest, pk: int) -> HttpResponse:
    schedule.sync_server_soon(get_object_or_404(Server, pk=pk))
    return redirect("manage_servers")


@admin_required
@require_POST
def remove_server(request: MemberRequest, pk: int) -> HttpResponse:
    if server := Server.objects.filter(pk=pk).first():
        servers.remove_server(server=server)
    messages.success(request, _("The server is removed. Its films and their ratings stay."))
    return redirect("manage_servers")


urlpatterns = [
    path("manage/servers/", manage_servers, name="manage_servers"),
    path("manage/servers/<int:pk>/", edit_server, name="server_edit"),
    path("manage/servers/<int:pk>/sync/", sync_server, name="server_sync"),
    path("manage/servers/<int:pk>/remove/", remove_server, name="server_remove"),
    path("manage/servers/libraries/<int:pk>/", choose_library, name="server_library"),
]
