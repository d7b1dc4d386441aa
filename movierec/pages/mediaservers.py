"""A member's page for media servers and webhooks, and the stored posters."""

from django import forms
from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from movierec.core.submissions.once import once
from movierec.media.libraries.models import Server
from movierec.media.servers import queries
from movierec.media.servers.services import accounts, hooks
from movierec.media.servers.sync import schedule
from movierec.movies.posters import poster_path
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_as_message, valid
from movierec.pages.toasts import confirm

A_YEAR = 365 * 24 * 3600


class PasswordLinkForm(forms.Form):
    username = forms.CharField(max_length=200)
    password = forms.CharField(max_length=500, required=False, strip=False)


class HookForm(forms.Form):
    viewer_name = forms.CharField(
        label=gettext_lazy("Your name on Jellyfin or Emby"),
        help_text=gettext_lazy("Anyone else’s plays are ignored. Plex needs no name."),
        max_length=200,
        required=False,
    )


@member_required
@require_http_methods(["GET", "HEAD", "POST"])
@once
def media_settings(request: MemberRequest) -> HttpResponse:
    """A POST makes a new secret address, which only its response shows."""
    user, address = request.user, ""
    if request.method == "POST":
        name = (
            valid(HookForm(request.POST))["viewer_name"] if "viewer_name" in request.POST else None
        )
        secret = hooks.create_hook(user=user, viewer_name=name)
        address = request.build_absolute_uri(reverse("hook", args=[secret]))
    hook = queries.hook_of(user)
    context = {
        "links": queries.server_links(user),
        "hook": hook,
        "address": address,
        "form": HookForm(initial={"viewer_name": hook.viewer_name if hook else user.username}),
    }
    return render(request, "mediaservers/settings.html", context, status=201 if address else 200)


@member_required
@require_POST
def change_hook(request: MemberRequest) -> HttpResponse:
    if "revoke" in request.POST:
        hooks.revoke_hook(user=request.user)
        messages.success(request, _("Your address is revoked."))
    else:
        hooks.name_viewer(user=request.user, **valid(HookForm(request.POST)))
        messages.success(request, _("The name is saved."))
    return redirect("media_settings")


@member_required
@require_POST
@sensitive_post_parameters("password")
def link(request: MemberRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(Server, pk=pk)
    with refusal_as_message(request):
        if "username" not in request.POST:
            accounts.start_link(user=request.user, server=server)
        elif (form := PasswordLinkForm(request.POST)).is_valid():
            accounts.link_with_password(user=request.user, server=server, **form.cleaned_data)
            _say_linked(request)
        else:
            messages.error(request, _("The server refused that name and password."))
    return redirect("media_settings")


@member_required
@require_POST
def finish_link(request: MemberRequest, pk: int) -> HttpResponse:
    """The page asks this every few seconds, and has a button for browsers without scripts."""
    server = get_object_or_404(Server, pk=pk)
    with refusal_as_message(request):
        if accounts.finish_link(user=request.user, server=server):
            _say_linked(request)
        elif request.htmx:
            return HttpResponse(status=204)
        else:
            messages.info(request, _("It hasn’t been approved yet."))
    page = reverse("media_settings")
    return HttpResponseClientRedirect(page) if request.htmx else redirect(page)


@member_required
@require_POST
def unlink(request: MemberRequest, pk: int) -> HttpResponse:
    accounts.unlink(user=request.user, server=get_object_or_404(Server, pk=pk))
    messages.success(request, _("Your account is unlinked. Your history here stays."))
    return redirect("media_settings")


@member_required
@require_POST
def change_account(request: MemberRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(get_object_or_404(Server, pk=pk).accounts, user=request.user)
    if "playlist" in request.POST:
        accounts.set_playlist(account=account, wanted=request.POST["playlist"] == "1")
    else:
        schedule.sync_account_soon(account)
    return redirect("media_settings")


@member_required
@require_POST
def stop_asking(request: MemberRequest, pk: int) -> HttpResponse:
    hooks.stop_asking(user=request.user, movie_id=pk)
    return confirm(request, _("We won’t ask about that one."))


@require_safe
def server_poster(request: HttpRequest, name: str) -> HttpResponse:
    try:
        with default_storage.open(poster_path(name)) as file:
            image = file.read()
    except FileNotFoundError:
        return HttpResponseNotFound()
    headers = {"Cache-Control": f"private, max-age={A_YEAR}, immutable"}
    return HttpResponse(image, content_type="image/jpeg", headers=headers)


def _say_linked(request: MemberRequest) -> None:
    messages.success(request, _("Your account is linked. Your history is on its way."))


urlpatterns = [
    path("accounts/media/", media_settings, name="media_settings"),
    path("accounts/media/hook/", change_hook, name="media_hook"),
    path("accounts/media/<int:pk>/", change_account, name="media_account"),
    path("accounts/media/<int:pk>/link/", link, name="media_link"),
    path("accounts/media/<int:pk>/link/finish/", finish_link, name="media_link_finish"),
    path("accounts/media/<int:pk>/unlink/", unlink, name="media_unlink"),
    path("how-was-it/<int:pk>/dismiss/", stop_asking, name="how_was_it_dismiss"),
    re_path(r"^posters/(?P<name>w?[0-9a-f]{12})\.jpg$", server_poster, name="server_poster"),
]
