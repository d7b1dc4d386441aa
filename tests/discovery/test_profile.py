import math
from datetime import date

from filtering.queries import Recommender, recommend
from movierec.discovery.profile import links_of_kind, profile
from movierec.movies.models import Movie
from movierec.ratings.services import clear_rating, log_viewing, rate, set_muted
from tests.discovery.sites import rate_all
from tests.factories import make_movie


def links(user):
    return {link.feature.name: (*link[1:4], link.muted) for link in profile(user).links}


def test_ratings_are_tallied_even_without_a_model(alice):
    assert profile(alice).mean is None
    rate(user=alice, movie=make_movie("Alien", 1979, genres=["Horror", "Sci-Fi"]), stars=5)
    rate(user=alice, movie=make_movie("Moon", 2009, genres=["Sci-Fi"]), stars=3.5)
    rate(user=alice, movie=make_movie("Undated", None), stars=0.5)
    found = profile(alice)
    assert (found.films, found.mean) == (3, 3)
    assert found.histogram == [1, 0, 0, 0, 0, 0, 1, 0, 0, 1]
    assert found.genres == [("Sci-Fi", 2, 4.25), ("Horror", 1, 5)]
    assert found.decades == [("1970s", 1, 5), ("2000s", 1, 3.5)]


def test_links_are_the_features_that_they_mostly_liked(site, alice):
    rate_all(alice, site.horror[:3], 5)
    rate_all(alice, [site.horror[3], *site.comedy[:3]], 1)
    assert links(alice) == {
        "Horror": (0.199, 4, 3, False),
        "Horror Director 1": (0.154, 1, 1, False),
        "Horror Director 2": (0.154, 1, 1, False),
    }


def test_with_a_model_the_strengths_are_its_weights(trained_site, alice):
    rate_all(alice, trained_site.horror[:4], 5)
    rate_all(alice, trained_site.comedy[:1], 4)
    found = {link.feature.pk: link.strength for link in profile(alice).links}
    weights = Recommender(alice).feature_weights(found)
    assert found == {pk: round(1 - math.exp(-weight), 3) for pk, weight in weights.items()}
    assert profile(alice).links[0].feature.name == "Horror"


def test_a_decade_that_is_switched_off_sinks(trained_site, alice):
    rate_all(alice, trained_site.horror[:4], 5)
    first = recommend(alice).items[0].movie
    set_muted(user=alice, feature=first.features.get(kind="decade"), muted=True)
    alice.refresh_from_db()
    assert recommend(alice).items[0].movie.year // 10 != first.year // 10


def test_a_link_that_is_switched_off_stays_listed_until_it_is_back_on(site, alice):
    film = site.horror[0]
    horror = film.features.get(name="Horror")
    rate(user=alice, movie=film, stars=5)
    set_muted(user=alice, feature=horror, muted=True)
    assert links(alice)["Horror"] == (0.154, 1, 1, True)
    clear_rating(user=alice, movie=film)
    assert links(alice) == {"Horror": (0, 0, 0, True)}
    set_muted(user=alice, feature=horror, muted=False)
    assert links(alice) == {}


def test_viewings_without_stars_make_a_profile(site, alice):
    for day, film in enumerate([*site.western[:4], site.western[0]], 1):
        log_viewing(user=alice, movie=film, date=date(2024, 1, day))
    found = profile(alice)
    assert (found.films, found.watched, found.genres) == (0, 4, [("Western", 4, None)])
    assert (found.links[0].feature.name, found.links[0].watched) == ("Western", 4)
    assert found.links[0].strength == 0.199


def test_a_weak_link_still_has_a_switch(site, alice):
    rate(user=alice, movie=site.horror[0], stars=3)
    assert "director" in profile(alice).kinds_with_more
    assert [link.feature.name for link in links_of_kind(alice, "director")[:]] == [
        "Horror Director 0"
    ]


def test_a_corrected_film_shows_at_once(site, alice):
    rate(user=alice, movie=site.horror[0], stars=5)
    assert profile(alice).genres[0].name == "Horror"
    Movie.objects.filter(pk=site.horror[0].pk).update(genres=["Comedy"])
    assert profile(alice).genres[0].name == "Comedy"
