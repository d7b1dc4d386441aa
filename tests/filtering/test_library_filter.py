from django.urls import reverse

from movierec.ratings.services import rate
from tests.filtering.owning import own


def test_lists_keep_to_what_the_member_may_play(trained_site, alice, bob, api_as, pages_as):
    site, api, pages = trained_site, api_as(alice), pages_as(alice)
    for film in site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    own(bob, site.comedy)
    urls = [reverse(name) for name in ("for_you", "movies", "home")]
    assert not any("In our library" in pages.get(url).text for url in urls)

    own(alice, [site.horror[0], *site.western[:4]])
    assert all("In our library" in pages.get(url).text for url in urls)
    unseen = {film.pk for film in site.western[:4]}
    picks = api.get(reverse("api:recommendations"), {"library": "true"}).json()["results"]
    assert {pick["movie"]["id"] for pick in picks} == unseen
    shelves = {
        row["kind"]: row["items"] for row in api.get(reverse("api:shelves")).json()["results"]
    }
    assert {item["movie"]["id"] for item in shelves["library"]} == unseen
    for query, count in [({}, 5), ({"search": "western"}, 4), ({"genre": "Horror"}, 1)]:
        assert api.get(reverse("api:movies"), {"library": 1, **query}).json()["count"] == count
    assert len(pages.get(reverse("movies"), {"library": 1}).context["page"]) == 5
    assert api_as(None).get(reverse("api:movies"), {"library": 1}).json()["count"] == 0
