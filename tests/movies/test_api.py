import pytest
from django.urls import reverse

from movierec.movies.models import Feature, Movie
from movierec.ratings.services import rate
from tests.factories import make_movie


def titles(response):
    assert response.status_code == 200
    return [film["title"] for film in response.json()["results"]]


def test_a_visitor_searches_filters_and_sorts(api_as):
    make_movie("Aliens", 1986, genres=["Action"], directors=["James Cameron"], rating_count=9)
    make_movie("Alien", 1979, genres=["Horror"])
    get = api_as(None).get
    assert titles(get("/api/v1/movies/")) == ["Aliens", "Alien"]
    assert titles(get("/api/v1/movies/?search=alien")) == ["Alien", "Aliens"]
    assert titles(get("/api/v1/movies/?search=alien&sort=newest")) == ["Aliens", "Alien"]
    assert titles(get("/api/v1/movies/?search=&genre=horror&year_from=&sort=")) == ["Alien"]
    assert titles(get("/api/v1/movies/?page=2&page_size=1")) == ["Alien"]
    (cameron,) = get("/api/v1/people/?search=camreon").json()["results"]
    assert titles(get(f"/api/v1/movies/?feature={cameron['id']}")) == ["Aliens"]
    assert get("/api/v1/suggestions/?search=jam").json()["people"] == [cameron]
    assert [row["name"] for row in get("/api/v1/genres/").json()["results"]] == ["Action", "Horror"]


@pytest.mark.parametrize(
    "query", ["search=%00", "genre=%00", "year_to=1e99", "sort=x", "feature=-1"]
)
def test_a_bad_query_is_refused(api_as, query):
    assert api_as(None).get(f"/api/v1/movies/?{query}").status_code == 400


def test_a_film_has_the_members_own_view_of_it(trained_site, api_as, alice):
    rated, other = trained_site.horror[:2]
    rate(user=alice, movie=rated, stars=4.5)
    film = api_as(alice).get(f"/api/v1/movies/{rated.pk}/").json()
    assert (film["rating"], film["marks"]) == (4.5, [])
    assert sum(film["histogram"]) == film["rating_count"]
    assert {feature["kind"] for feature in film["features"]} == {"genre", "director", "decade"}
    assert api_as(alice).get(f"/api/v1/movies/{other.pk}/").json()["predicted_rating"] > 0
    film = api_as(None).get(f"/api/v1/movies/{rated.pk}/").json()
    assert (film["rating"], film["predicted_rating"]) == (None, None)
    assert titles(api_as(None).get(f"/api/v1/movies/{rated.pk}/similar/"))


def test_unlisted_films_and_plot_words_stay_hidden(api_as, alice, bob):
    movie = make_movie(listed=False)
    movie.brought_by.add(alice)
    make_movie("Heat", plot="Thieves.")
    assert api_as(alice).get(f"/api/v1/movies/{movie.pk}/").status_code == 200
    assert api_as(bob).get(f"/api/v1/movies/{movie.pk}/").status_code == 404
    assert not Feature.objects.filter(name="thieves").exists()


def test_queries_are_few(site, api_as, django_assert_max_num_queries):
    film = site.films[0].pk
    most = {
        "movies/?genre=Horror": 3,
        "movies/?search=horror": 7,
        "suggestions/?search=horor": 14,
        f"movies/{film}/": 3,
        "people/": 2,
        "genres/": 1,
    }
    # One more asks whether the site is private.
    for path, count in most.items():
        with django_assert_max_num_queries(count + 1):
            assert api_as(None).get(f"/api/v1/{path}").status_code == 200


def test_django_admin_goes_through_the_services(pages_as, admin):
    movie = make_movie(directors=["Ridley Scott"])
    client = pages_as(admin)
    change = reverse("admin:movies_movie_change", args=[movie.pk])
    assert client.post(change, {"title": "Legend", "year": 1985, "listed": "on"}).status_code == 302
    assert client.post(reverse("admin:movies_movie_add"), {"title": "Heat"}).status_code == 302
    assert set(movie.features.values_list("name", flat=True)) == {"Ridley Scott", "1980s"}
    assert not Movie.objects.get(titles__key="heat").listed
    assert "Legend" in client.get("/admin/movies/movie/?q=legnd").text
    assert "Ridley Scott" in client.get("/admin/movies/feature/?q=ridl").text
