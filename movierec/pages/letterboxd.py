"""The settings page on which a member follows their Letterboxd diary."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from movierec.imports import following
from movierec.imports.models import FollowedDiary
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_in_form
from movierec.users.queries import site_settings


class DiaryForm(forms.Form):
    name = forms.CharField(
        label=_("Your username on Letterboxd"),
        max_length=200,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )


@member_required
@require_http_methods(["GET", "HEAD", "POST"])
def letterboxd_settings(request: MemberRequest) -> HttpResponse:
    if not site_settings().letterboxd_feeds:
        raise Http404
    if "stop" in request.POST:
        following.unfollow(user=request.user)
        return redirect("letterboxd_settings")
    diary = FollowedDiary.objects.filter(user=request.user).first()
    form = DiaryForm(request.POST or None, initial={"name": diary.name if diary else ""})
    if form.is_valid():
        with refusal_in_form(form):
            following.follow(user=request.user, **form.cleaned_data)
            return redirect("letterboxd_settings")
    context = {"form": form, "diary": diary, "missed": diary and following.may_have_missed(diary)}
    return render(request, "imports/letterboxd.html", context)


urlpatterns = [path("accounts/letterboxd/", letterboxd_settings, name="letterboxd_settings")]
