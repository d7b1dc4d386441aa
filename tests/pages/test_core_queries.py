"""The core pages take a fixed number of queries, however many films they show."""

import datetime

from movierec.movies.models import Feature
from movierec.ratings import services
from movierec.ratings.models import MarkKind

MOST_QUERIES = 20
URLS = [
    "/films/",
    "/films/?q=horror&genre=Horror&sort=title",
    "/films/{film}/",
    "/films/{film}/actions/",
    "/films/{film}/tally/",
    "/features/{genre}/",
    "/features/{director}/",
    "/for-you/",
    "/for-you/?genre=Comedy&adventure=0.5",
    "/search/?q=horror",
    "/search/suggestions/?q=horror",
    "/ratings/",
    "/diary/",
    "/lists/watchlist/",
]


def test_query_counts(pages_as, count_queries, alice, trained_site):
    client = pages_as(alice)
    ids = {
        "film": trained_site.horror[0].pk,
        "genre": Feature.objects.get(name="Horror").pk,
        "director": Feature.objects.get(name="Horror Director 0").pk,
    }
    counts = []
    for films in [trained_site.horror[:2], trained_site.horror[2:8] + trained_site.western]:
        for film in films:
            services.rate(user=alice, movie=film, stars=5)
            services.set_mark(user=alice, movie=film, kind=MarkKind.WATCHLIST, on=True)
            services.log_viewing(user=alice, movie=film, date=datetime.date(2020, 1, 1))
        counts.append({url: count_queries(client, url.format(**ids)) for url in URLS})
    assert counts[0] == counts[1]
    assert max(counts[1].values()) <= MOST_QUERIES, counts[1]
