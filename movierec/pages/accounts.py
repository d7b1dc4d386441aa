"""A member's own settings, tokens and leaving."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from movierec.core.submissions.once import once
from movierec.imports.following import may_have_missed
from movierec.imports.models import FollowedDiary
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_in_form
from movierec.social.friends.queries import is_findable
from movierec.social.friends.services import set_findable
from movierec.users import services, tokens
from movierec.users.adapters import remember_language
from movierec.users.queries import site_settings


class PreferencesForm(forms.Form):
    ratings_public = forms.BooleanField(
        label=gettext_lazy("Publish my ratings"),
        help_text=gettext_lazy(
            "Anyone who can open this site can then see them on your profile, and members can"
            " follow you without asking. Your diary stays with the followers you approve."
        ),
        required=False,
    )
    findable = forms.BooleanField(
        label=gettext_lazy("Let other members find me"),
        help_text=gettext_lazy("They see your username and can ask to follow you."),
        required=False,
    )
    language = forms.ChoiceField(label=gettext_lazy("Language"), choices=settings.LANGUAGES)


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What will use it?"), max_length=100)


class ProofForm(forms.Form):
    proof = forms.CharField(
        label=gettext_lazy("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@member_required
@require_http_methods(["GET", "POST"])
def account_settings(request: MemberRequest) -> HttpResponse:
    user = request.user
    now = {"ratings_public": user.ratings_public, "language": translation.get_language()}
    form = PreferencesForm(request.POST or None, initial=now | {"findable": is_findable(user)})
    if form.is_valid():
        set_findable(user=user, findable=form.cleaned_data.pop("findable"))
        services.change_preferences(user=user, **form.cleaned_data)
        with translation.override(user.language):
            messages.success(request, _("Your settings are saved."))
        return remember_language(redirect("account_settings"), user)
    context: dict[str, object] = {"form": form, "sends_email": settings.SENDS_EMAIL}
    if site_settings().letterboxd_feeds:
        diary = FollowedDiary.objects.filter(user=user).first()
        missed = diary and may_have_missed(diary)
        context |= {"follows_diaries": True, "diary": diary, "missed": missed}
    context["provider"] = settings.OIDC_URL and settings.OIDC_NAME
    return render(request, "account/settings.html", context)


@member_required
@never_cache
@require_http_methods(["GET", "POST"])
@once
def api_tokens(request: MemberRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        with refusal_in_form(form):
            secret = tokens.create_token(user=request.user, **form.cleaned_data)
            form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("-pk")}
    return render(request, "account/tokens.html", context, status=201 if secret else 200)


@member_required
@require_POST
@once
def revoke_token(request: MemberRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(token=get_object_or_404(request.user.tokens, pk=pk))
    messages.success(request, _("The token no longer works."))
    return redirect("account_tokens")


@sensitive_post_parameters()
@once  # Before the check for a member, since a repeat comes from an account that is gone.
@member_required
@require_http_methods(["GET", "POST"])
def delete_account(request: MemberRequest) -> HttpResponse:
    form = ProofForm(request.POST or None)
    if not request.user.has_usable_password():
        form.fields["proof"] = forms.CharField(label=_("Type your username to confirm"))
    if form.is_valid():
        with refusal_in_form(form):
            services.confirm_identity(request=request, user=request.user, **form.cleaned_data)
            services.delete_account(user=request.user)
            logout(request)
            messages.success(request, _("Your account is deleted. Thank you for coming."))
            return redirect("home")
    return render(request, "account/delete.html", {"form": form})


urlpatterns = [
    path("accounts/", account_settings, name="account_settings"),
    path("accounts/tokens/", api_tokens, name="account_tokens"),
    path("accounts/tokens/<int:pk>/revoke/", revoke_token, name="account_token_revoke"),
    path("accounts/delete/", delete_account, name="account_delete"),
]
