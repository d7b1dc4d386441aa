"""Finding members, never a data set's raters, and reading the site's rules for visitors."""

from django.conf import settings
from django.core.management.base import CommandError
from django.db.models import QuerySet
from django.http import HttpRequest

from movierec.users.models import SiteSettings, User, fold_username

MOST_FOUND = 200
# For URL patterns. PostgreSQL refuses to look for text that holds a NUL.
USERNAME = r"(?P<username>[^/\x00]+)"


def members() -> QuerySet[User]:
    return User.objects.filter(is_member=True)


def admins() -> QuerySet[User]:
    return members().filter(is_staff=True, is_active=True)


def named(username: str) -> QuerySet[User]:
    """The member with this name in any letter case."""
    return User.objects.filter(pk__in=User.objects.named(username).values("pk")[:1])


def member_for_command(username: str) -> User:
    """The member that a command's USER argument names."""
    if user := named(username).first():
        return user
    raise CommandError(f"No member has the username {username!r}.")


def with_name_starting(users: QuerySet[User], start: str) -> QuerySet[User]:
    # Neither database gives LIKE an ordinary index, but both can walk one on from the prefix.
    start = fold_username(start)
    following = User.objects.filter(folded_username__gte=start).order_by("folded_username")
    return users.filter(
        pk__in=following.values("pk")[:MOST_FOUND], folded_username__startswith=start
    )


def search_members(start: str = "") -> QuerySet[User]:
    return (with_name_starting(members(), start) if start else members()).order_by("-pk")


def publishing(username: str) -> QuerySet[User]:
    """The member with this name, if they have a public profile."""
    return named(username).filter(ratings_public=True, is_active=True)


def site_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings(pk=1)


def site_is_private(request: HttpRequest | None = None) -> bool:
    """Given a request, this asks the database only once for it."""
    known = vars(request) if request else {}
    if "site_is_private" not in known:
        switched = SiteSettings.objects.filter(private=True)
        known["site_is_private"] = settings.PRIVATE or switched.exists()
    return known["site_is_private"]


def signup_mode(request: HttpRequest | None = None) -> str:
    """Who may sign up: `open`, `invite` or `closed`. A private site's default is `invite`."""
    return settings.SIGNUP or ("invite" if site_is_private(request) else "open")
