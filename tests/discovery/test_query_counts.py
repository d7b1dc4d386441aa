from datetime import date

from movierec.discovery import picker
from movierec.ratings.models import MarkKind
from movierec.ratings.services import log_viewing, set_mark
from tests.discovery.sites import build_collections

PAGES = ["/", "/taste/", "/taste/director/", "/welcome/", "/collections/"]
ENDPOINTS = [f"/api/v1/{name}/" for name in ("shelves", "taste", "picker", "collections")]


def test_queries_do_not_grow_with_a_history(trained_site, alice, pages_as, count_queries):
    def grow(n):
        picker.answer(user=alice, movie=trained_site.horror[n], stars=5)
        log_viewing(user=alice, movie=trained_site.comedy[n], date=date(2024, 1, 1))
        set_mark(user=alice, movie=trained_site.western[n], kind=MarkKind.WATCHLIST, on=True)

    build_collections()
    client = pages_as(alice)
    grow(0)
    few = {url: count_queries(client, url) for url in PAGES + ENDPOINTS}
    for n in range(1, 6):
        grow(n)
    many = {url: count_queries(client, url) for url in few}
    # Home looks up one spare shelf of similar films once the history offers a third source,
    # and the names of features once a reason cites one.
    assert {url: count for url, count in many.items() if count > few[url] + 2} == {}
