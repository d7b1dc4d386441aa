"""The core pages take a fixed number of queries, however many films they show."""

import datetime

from movierec.movies.models import Feature
from movierec.ratings import services
from movierec.ratings.models import MarkKind

MOST_QUERIES = {
    "/films/": 10,
    "/films/?q=horror&genre=Horror&sort=title": 16,
    "/films/{film}/": 23,
    "/films/{film}/actions/": 13,
    "/films/{film}/tally/": 3,
    "/features/{genre}/": 11,
    "/features/{director}/": 12,
    "/for-you/": 30,
    "/for-you/?genre=Comedy&adventure=0.5": 23,
    "/search/?q=horror": 13,
    "/search/suggestions/?q=horror": 10,
    "/ratings/": 8,
    "/diary/": 9,
    "/lists/watchlist/": 8,
}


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
            services.log_viewing(user=alice, movie=film, date=datetime.date(2020, 1, 1))
            services.set_mark(user=alice, movie=film, kind=MarkKind.WATCHLIST, on=True)
        counts.append({url: count_queries(client, url.format(**ids)) for url in MOST_QUERIES})
    few, many = counts
    assert {url: n for url, n in many.items() if n > MOST_QUERIES[url]} == {}
    # The names in reasons take up to two queries, which are skipped where nothing is named.
    assert [url for url in many if many[url] > few[url] + 2 * url.startswith("/for-you/")] == []
