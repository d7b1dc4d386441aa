"""Members' named lists: finding, reading, making and editing them."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.clubs.queries import memberships_of
from movierec.core.submissions.once import once
from movierec.lists import queries, services
from movierec.lists.models import LONGEST_NAME, NamedList, Visibility
from movierec.pages import lists_entries
from movierec.pages.access import MemberRequest, Request, member_required
from movierec.pages.browsing import browser_context
from movierec.pages.movies import FILMS_A_PAGE
from movierec.pages.refusals import refusal_in_form, valid
from movierec.users.models import User

LISTS_A_PAGE = 24


class ListForm(forms.ModelForm):
    class Meta:
        model = NamedList
        fields = ["name", "description", "ordered", "visibility"]
        widgets = {
            "description": forms.Textarea({"rows": 4}),
            "visibility": forms.RadioSelect,
        }
        help_texts = {
            "visibility": _(
                "A shared list shows your username and your notes. "
                "While your ratings are public, any member can follow you."
            )
        }


class ListSearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_NAME)
    shared = forms.BooleanField(required=False)
    member = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


@require_safe
def index(request: Request) -> HttpResponse:
    asked = valid(ListSearchForm(request.GET))
    found = queries.find_lists(
        request.user, member_id=asked["member"], shared=asked["shared"], text=asked["q"]
    )
    page = Paginator(found, LISTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "asked": asked,
        "own": request.user.is_authenticated and not (asked["shared"] or asked["member"]),
        "page": page,
        "lists": queries.summaries(page, request.user),
    }
    return render(request, "lists/index.html", context)


@require_safe
def detail(request: Request, pk: int) -> HttpResponse:
    visible = queries.visible_lists(request.user).select_related("user")
    movie_list = get_object_or_404(visible, pk=pk)
    context = browser_context(request, queries.cards_of(movie_list, request.user), FILMS_A_PAGE)
    if movie_list.ordered:
        numbers = queries.numbers_of(movie_list, request.user)
        for entry in context["page"]:
            entry.number = numbers.get(entry.movie_id)
    context |= {"list": movie_list, "own": movie_list.user_id == request.user.pk}
    if context["own"] and movie_list.visibility != Visibility.PRIVATE:
        context["unconfirmed"] = movie_list.entries.filter(movie__listed=False).count()
    if isinstance(request.user, User):
        context["memberships"] = memberships_of(request.user)
    return render(request, "lists/list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@member_required
@once
def create(request: MemberRequest) -> HttpResponse:
    form = ListForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_in_form(form):
            made = services.create_list(user=request.user, **form.cleaned_data)
            return redirect("list_films", made.pk)
    return render(request, "lists/form.html", {"form": form})


@require_http_methods(["GET", "HEAD", "POST"])
@member_required
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    movie_list = get_object_or_404(request.user.lists, pk=pk)
    form = ListForm(request.POST if request.method == "POST" else None, instance=movie_list)
    # The page also sends the values that it was drawn with. Only those that the member changed
    # are saved, so that an old tab can't share a list again that has been made private since.
    for field in form.fields.values():
        field.show_hidden_initial = True
    if form.is_valid():
        with refusal_in_form(form):
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            services.update_list(movie_list=movie_list, **changes)
            messages.success(request, gettext("The list is saved."))
            return redirect(movie_list)
    return render(request, "lists/form.html", {"form": form, "list": movie_list})


@require_POST
@member_required
@once
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    services.delete_list(movie_list=get_object_or_404(request.user.lists, pk=pk))
    messages.success(request, gettext("That list has been deleted."))
    return redirect("lists")


urlpatterns = [
    path("lists/", index, name="lists"),
    path("lists/new/", create, name="new_list"),
    path("lists/<int:pk>/", detail, name="list"),
    path("lists/<int:pk>/edit/", edit, name="edit_list"),
    path("lists/<int:pk>/delete/", delete, name="delete_list"),
    *lists_entries.urlpatterns,
]
