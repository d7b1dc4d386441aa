"""The weekly note: its settings, its feed, and the way out that each e-mail links to."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from movierec.core.submissions.origin import origin_of
from movierec.notes import rendering, services
from movierec.notes.models import Subscription
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_as_message, valid


class NoteForm(forms.Form):
    by = forms.ChoiceField(choices=[(way, way) for way in ("off", "mail", "feed", "renew")])


@member_required
@require_http_methods(["GET", "HEAD", "POST"])
def note_settings(request: MemberRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        by = valid(NoteForm(request.POST))["by"]
        with refusal_as_message(request):
            if by == "off":
                services.unsubscribe(user=user)
            elif by == "renew":
                services.renew_feed_key(user=user)
            else:
                services.subscribe(user=user, by_mail=by == "mail", origin=origin_of(request))
            messages.success(request, _("Your settings are saved."))
        return redirect("note_settings")
    subscription = Subscription.objects.filter(user=user).first()
    feed = subscription and not subscription.by_mail and subscription.feed_key
    context = {
        "subscription": subscription,
        "feed_url": feed and request.build_absolute_uri(reverse("note_feed", args=[feed])),
        "sends_email": settings.SENDS_EMAIL,
        "address": services.confirmed_address(user),
    }
    return render(request, "notes/settings.html", context)


@login_not_required
@require_safe
@never_cache
def feed(request: HttpRequest, key: str) -> HttpResponse:
    atom = rendering.as_feed(get_object_or_404(services.subscriptions(), feed_key=key))
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


@login_not_required
@csrf_exempt  # A mail program posts here by itself.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """A GET only asks, since mail scanners follow links."""
    found = Subscription.objects.filter(leaving_key=key)
    known = found.exists()
    if known and request.method == "POST":
        found.delete()
    context = {"subscribed": found.exists()}
    return render(request, "notes/unsubscribe.html", context, status=200 if known else 404)


urlpatterns = [
    path("accounts/note/", note_settings, name="note_settings"),
    path("notes/<slug:key>/feed.xml", feed, name="note_feed"),
    path("notes/<slug:key>/stop/", unsubscribe, name="note_unsubscribe"),
]
