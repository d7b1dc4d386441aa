"""On a site of four, nothing that one member keeps private moves what others see."""

import re
from datetime import date

import pytest
from django.core.cache import cache
from django.urls import reverse

from filtering.services import train_now
from movierec.api.urls import urlpatterns as api_routes
from movierec.lists import services as lists
from movierec.movies.models import Feature
from movierec.pages.urls import urlpatterns as page_routes
from movierec.ratings import services as ratings
from tests.discovery.sites import build_collections
from tests.factories import make_member, make_site

SORTS = ["", "popular", "rating", "most_rated", "title", "newest"]
VOLATILE = re.compile(r'"[\w-]{64}"|nonce="[^"]*"|"last_used_at":"[^"]*"')


def addresses(films):
    """Every page and reply that takes no argument, or a film's or a feature's."""
    found = [f"{path}?sort={sort}" for path in ("/films/", "/api/v1/movies/") for sort in SORTS]
    found += ["/search/?q=horror", "/search/suggestions/?q=hor", "/api/v1/movies/?search=horror"]
    ids = {"films/": [film.pk for film in films], "features/": [Feature.objects.first().pk]}
    ids["movies/"] = ids["films/"]
    for prefix, routes in [("", page_routes), ("api:", api_routes)]:
        for route in routes:
            names = set(route.pattern.regex.groupindex)
            start = str(route.pattern).partition("/")[0] + "/"
            if not names and not re.search("export|schema|docs|metrics|health", route.name):
                found.append(reverse(prefix + route.name))
            elif names == {"pk"}:
                found += [reverse(prefix + route.name, args=[pk]) for pk in ids.get(start, [])]
    return found


@pytest.mark.parametrize("raters", [0, 60], ids=["bare", "with a sample"])
def test_a_private_history_moves_nothing(raters, alice, bob, pages_as):
    site = make_site(raters=raters)
    films = [site.horror[0], site.comedy[1], site.western[11]]
    for member in [bob, make_member("carol"), make_member("dan", ratings_public=True)]:
        ratings.rate(user=member, movie=films[0], stars=4)
    train_now(may_tune=False)
    build_collections()
    urls, clients = addresses(films), [pages_as(None), pages_as(bob)]

    def seen():
        cache.clear()
        replies = {(n, url): each.get(url) for n, each in enumerate(clients) for url in urls}
        return {
            key: (reply.status_code, VOLATILE.sub("", reply.text)) for key, reply in replies.items()
        }

    before = seen()
    assert sum(status == 200 for status, _ in before.values()) > 100
    own_list = lists.create_list(user=alice, name="Mine")
    for film, stars in zip(films, [0.5, 2.5, 5], strict=True):
        ratings.rate(user=alice, movie=film, stars=stars)
        ratings.log_viewing(user=alice, movie=film, date=date.fromisoformat("2024-01-01"))
        lists.add_movie(movie_list=own_list, movie=film)
        for kind in ["watchlist", "liked", "hidden"]:
            ratings.set_mark(user=alice, movie=film, kind=kind, on=True)
    after = seen()
    assert [key for key in before if before[key] != after[key]] == []
