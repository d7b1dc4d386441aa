"""Finding members. Data sets' raters never come out of these."""

from django.core.management.base import CommandError
from django.db.models import QuerySet, Value
from django.db.models.functions import Upper

from movierec.users.models import User

MOST_FOUND = 200
# For URL patterns. PostgreSQL refuses to look for text that holds a NUL.
USERNAME = r"(?P<username>[^/\x00]+)"


def members() -> QuerySet[User]:
    return User.objects.filter(is_member=True)


def admins() -> QuerySet[User]:
    return members().filter(is_staff=True, is_active=True)


def named(username: str) -> QuerySet[User]:
    """The member with this name in any letter case, found by index on both databases."""
    return members().alias(name=Upper("username")).filter(name=Upper(Value(username)))


def member_for_command(username: str) -> User:
    """The member that a command's USER argument names."""
    if user := named(username).first():
        return user
    raise CommandError(f"No member has the username {username!r}.")


def with_name_starting(users: QuerySet[User], start: str) -> QuerySet[User]:
    # Neither database gives LIKE an ordinary index, but both can walk one on from the prefix.
    following = User.objects.alias(name=Upper("username")).filter(name__gte=Upper(Value(start)))
    nearest = following.order_by("name").values("pk")[:MOST_FOUND]
    return users.filter(pk__in=nearest, username__istartswith=start)


def search_members(start: str = "") -> QuerySet[User]:
    return (with_name_starting(members(), start) if start else members()).order_by("-pk")


def publishing(username: str) -> QuerySet[User]:
    """The member with this name, if they have a public profile."""
    return named(username).filter(ratings_public=True, is_active=True)
