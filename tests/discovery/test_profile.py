from movierec.discovery.profile import profile
from movierec.ratings.services import clear_rating, rate, set_muted
from tests.discovery.sites import rate_all
from tests.factories import make_movie


def links(user):
    return {link.feature.name: link[1:] for link in profile(user).links}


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


def test_links_are_the_features_of_films_that_they_mostly_liked(trained_site, alice):
    rate_all(alice, trained_site.horror[:3], 5)
    rate_all(alice, [trained_site.horror[3], *trained_site.comedy[:3]], 1)
    assert links(alice) == {
        "Horror": (0.1, 4, 3, False),
        "Horror Director 1": (0.05, 1, 1, False),
        "Horror Director 2": (0.05, 1, 1, False),
    }


def test_a_link_that_is_switched_off_stays_listed_until_it_is_back_on(trained_site, alice):
    film = trained_site.horror[0]
    horror = film.features.get(name="Horror")
    rate(user=alice, movie=film, stars=5)
    set_muted(user=alice, feature=horror, muted=True)
    assert links(alice)["Horror"] == (0.05, 1, 1, True)
    clear_rating(user=alice, movie=film)
    assert links(alice) == {"Horror": (0, 0, 0, True)}
    set_muted(user=alice, feature=horror, muted=False)
    assert links(alice) == {}
