"""The core pages take a fixed number of queries, however many films they show."""

import datetime

from movierec.movies.models import Feature
from movierec.ratings import services
from movierec.ratings.models import MarkKind

MOST_QUERIES = {
    "/films/": 7,
    "/films/?q=horror&genre=Horror&sort=title": 12,
    "/films/{film}/": 12,
    "/films/{film}/actions/": 7,
    "/films/{film}/tally/": 3,
    "/features/{genre}/": 6,
    "/features/{director}/": 7,
    "/for-you/": 7,
    "/for-you/?genre=Comedy&adventure=0.5": 8,
    "/search/?q=horror": 11,
    "/search/suggestions/?q=horror": 10,
    "/ratings/": 5,
    "/diary/": 5,
    "/lists/watchlist/": 5,
}


def test_query_counts(pages_as, count_queries, alice, trained_site):
    client = pages_as(alice)
    ids = {
        "film": trained_site.horror[0].pk,
        "genre": Feature.objects.get(name="Horror").pk,
        "director": Feature.objects.get(name="Horror Director 0").pk,
    }
    for films in [trained_site.horror[:2], trained_site.horror[2:8] + trained_site.western]:
        for film in films:
            services.rate(user=alice, movie=film, stars=5)
            services.set_mark(user=alice, movie=film, kind=MarkKind.WATCHLIST, on=True)
            services.log_viewing(user=alice, movie=film, date=datetime.date(2020, 1, 1))
        counts = {url: count_queries(client, url.format(**ids)) for url in MOST_QUERIES}
        assert {url: n for url, n in counts.items() if n > MOST_QUERIES[url]} == {}
