from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from movierec.users.models import User
from movierec.users.queries import members, with_name_starting

# Django admin's own sign-in form has no rate limit, so it hands over to the site's.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
# There are members and admins, and nothing in between.
admin.site.unregister(Group)


class NewestThousand(Paginator):
    """Counting every member would be most of the page's time. Search finds the others."""

    @cached_property
    def count(self) -> int:
        return self.object_list.values("pk")[:1000].count()  # type: ignore[attr-defined]


@admin.register(User)
class MemberAdmin(UserAdmin):
    """Promoting, suspending and deleting are on the members page, which knows their rules."""

    readonly_fields = ["is_staff", "is_active", "last_login"]
    fieldsets = [(None, {"fields": ["username", "password", *readonly_fields]})]
    list_display = ["username", "email", "is_staff", "is_active", "date_joined"]
    list_filter = []
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by = []
    paginator = NewestThousand
    show_full_result_count = False
    search_help_text = _("The newest 1,000 members are listed. Search by a username’s start.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return members().order_by("-pk")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        start = search_term.strip()
        return with_name_starting(queryset, start) if start else queryset, False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
