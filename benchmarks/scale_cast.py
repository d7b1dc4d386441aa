"""The people that the scale benchmarks act as. This runs inside the site being measured."""

import io
import re
import secrets
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from filtering.serving.stored_lists import chunks_due  # noqa: F401  # for scale_out
from movierec.clubs import services as clubs
from movierec.comments.services import write_comment
from movierec.discovery import tasks as discovery
from movierec.discovery.models import Collection, CollectionBuild
from movierec.imports.services import import_now
from movierec.movies.models import Feature, Movie
from movierec.ratings.models import MarkKind
from movierec.ratings.services import rate, set_mark
from movierec.users.models import User
from movierec.users.tokens import create_token

RATINGS_EACH = 150


def crowd(size: int) -> dict[str, Any]:
    """An admin, members spread over the site, and the best-known films."""
    members = User.objects.filter(is_staff=False).order_by("pk")
    ids = list(members.values_list("pk", flat=True))
    chosen = members.filter(pk__in=ids[:: len(ids) // size][:size])
    return {
        "admin": _keys(_admin()),
        "members": [_keys(member) for member in chosen],
        "films": [[film.pk, quote(_word(film))] for film in _best_known(1000)],
    }


def viewer() -> dict[str, Any]:
    """An admin with as much history on any site, and every address that they can be shown."""
    user, film = _admin(), _best_known(1)[0]
    discovery.sweep()
    discovery.build_collections(CollectionBuild.objects.latest("pk").pk)
    genre = Feature.objects.filter(kind="genre").order_by("-film_count")[0]
    ids = {
        "clubs": user.memberships.get().club_id,
        "collections": Collection.objects.latest("pk").pk,
        "comments": user.comments.earliest("pk").pk,
        "features": genre.pk,
        **dict.fromkeys(["films", "movies", "welcome"], film.pk),
        **dict.fromkeys(["accounts", "members"], user.pk),
    }

    def filled(route: str) -> str:
        route = re.sub(r"(\w+)/<int:pk>", lambda kind: f"{kind[1]}/{ids.get(kind[1], 1)}", route)
        route = re.sub(r"\^members/.*?\)/", f"members/{user.username}/", route).rstrip("$")
        route = route.replace("taste/<slug:kind>", "taste/genre")
        return re.sub("<.*?>", "1", route.replace("<slug:kind>", MarkKind.WATCHLIST))

    paths = {route: filled(route) for route in _routes(get_resolver(), "/")}
    for base in ["/films/", "/api/v1/movies/", "/for-you/", "/api/v1/recommendations/"]:
        paths[f"{base}?genre&year_from"] = f"{base}?genre={quote(genre.name)}&year_from=1990"
    for path in ["/films/?sort=title", "/films/?page=50", "/for-you/?adventure=0.7", "/admin/"]:
        paths[path] = path
    paths["/manage/members/?q="] = f"/manage/members/?q={user.username}"
    for model, options in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        listing = reverse(f"{name}_changelist")
        paths[listing] = listing
        if options.search_fields:
            paths[f"{listing}?q="] = f"{listing}?q={quote(_word(film))}"
        if first := model._default_manager.first():
            paths[f"{listing}<pk>/change/"] = reverse(f"{name}_change", args=[first.pk])
    return {
        "keys": _keys(user),
        "film": f"/api/v1/movies/{film.pk}/",
        "paths": {name: [path] for name, path in paths.items()} | _varied_paths(),
    }


def _varied_paths() -> dict[str, list[str]]:
    """Where the time depends on the film, each request is for another."""
    films = _best_known(2000)[::50]
    words = [_word(film) for film in films]
    searches = {
        "title": [film.title for film in films],
        "prefix": [word[:3] for word in words],
        "typo": [word[:2] + word[3:] for word in words],
    }
    return {
        "/films/<another each time>/": [f"/films/{film.pk}/" for film in films],
        **{
            f"{base}<{kind}>": [base + quote(text) for text in texts]
            for base in ["/search/?q=", "/search/suggestions/?q=", "/api/v1/movies/?search="]
            for kind, texts in searches.items()
        },
    }


@transaction.atomic
def _admin() -> User:
    if user := User.objects.filter(username="viewer").first():
        return user
    user = User.objects.create_superuser(
        "viewer", password=secrets.token_hex(), ratings_public=True
    )
    friends = [User.objects.create_user(f"friend{n}") for n in range(3)]
    host = clubs.create_club(user=user, name="Film night")
    invitation = clubs.invite(by=host)
    films = _best_known(5 * RATINGS_EACH)
    for n, person in enumerate([user, *friends]):
        clubs.join(user=person, invitation=invitation)
        for film in films[n::5]:
            rate(user=person, movie=film, stars=2 + film.pk % 4)
            if film in films[:25]:
                write_comment(user=person, movie=films[0], text="Worth seeing twice.")
    sheet = "Title,Year,Rating\n" + "".join(
        f'"{film.title}",{film.year},4.5\n' for film in films[-20:]
    )
    import_now(user=user, file=io.BytesIO(sheet.encode()), name="ratings.csv", scale=5)
    for n, film in enumerate(films[4::5][:60]):
        set_mark(user=user, movie=film, kind=list(MarkKind)[n % 3], on=True)
    return user


def _routes(resolver: URLResolver, prefix: str) -> Iterator[str]:
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        if not isinstance(entry, URLResolver):
            yield route
        elif entry.namespace != "admin":
            yield from _routes(entry, route)


def _keys(user: User) -> dict[str, str]:
    browser = Client()
    browser.force_login(user)
    return {"token": create_token(user=user), "session": str(browser.session.session_key)}


def _best_known(count: int) -> list[Movie]:
    return list(Movie.objects.listed().order_by("-rating_count", "pk")[:count])


def _word(film: Movie) -> str:
    return max(film.title.split(), key=len)
