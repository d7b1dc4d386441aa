from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.ratings.services import rate
from tests.factories import make_movie


def test_adding_and_editing_on_the_page(pages_as, admin):
    client = pages_as(admin)
    typed = {
        "title": "Alien",
        "year": "1979",
        "genre": ["Horror"],
        "cast": "Sigourney Weaver\r\n\r\nJohn Hurt",
        "imdb_id": "https://www.imdb.com/title/tt0078748/?ref=x",
    }
    page = client.post("/manage/films/add/", typed, follow=True)
    movie = Movie.objects.get(imdb_id=78748, listed=True)
    assert "Sigourney Weaver\nJohn Hurt" in page.text
    assert 'value="Horror" checked' in page.text
    assert "has this IMDb id already" in client.post("/manage/films/add/", typed).text

    client.post(f"/manage/films/{movie.pk}/", {**typed, "genre": [], "year": ""})
    assert facts_of([movie.pk])[movie.pk].features == {"cast": ("Sigourney Weaver", "John Hurt")}


def test_confirming_and_merging_on_the_page(pages_as, admin, django_assert_max_num_queries):
    alien = make_movie("Alien", 1979)
    twin, heat = make_movie("ALIEN", 1980, listed=False), make_movie("Heat", listed=False)
    client = pages_as(admin)
    merge = f"/manage/films/{twin.pk}/merge/{alien.pk}/"
    with django_assert_max_num_queries(10):
        assert merge in client.get("/manage/films/").text
    assert merge in client.get(f"/manage/films/{twin.pk}/merge/").text
    client.post(merge)
    client.post(f"/manage/films/{heat.pk}/confirm/")
    assert set(Movie.objects.listed()) == set(Movie.objects.all()) == {alien, heat}


def test_the_api(api_as, admin, alice):
    api, url = api_as(admin), "/api/v1/curation/movies/"
    facts = {"title": "Alien", "imdb_id": 7, "features": {"genre": ["horror"], "cast": ["Hurt"]}}
    assert api_as(alice).post(url, facts).status_code == 403
    alien = api.post(url, facts).json()["id"]
    changed = api.patch(f"{url}{alien}/", {"year": 1979, "features": {"cast": []}}).json()
    assert (changed["year"], changed["features"]) == (1979, {"genre": ["Horror"]})

    twin = make_movie("Obcy", imdb_id=7, listed=False)
    rate(user=alice, movie=twin, stars=5)
    (row,) = api.get("/api/v1/curation/unlisted/").json()["results"]
    assert [film["id"] for film in row["possible_duplicates"]] == [alien]
    assert api.post(f"{url}{twin.pk}/confirm/").status_code == 400
    assert api.post(f"{url}{twin.pk}/merge/", {"into": alien}).json()["other_titles"] == ["Obcy"]

    assert api.delete(f"{url}{alien}/").status_code == 400
    assert api.delete(f"{url}{make_movie('Heat').pk}/").status_code == 204
    assert alice.ratings.get().movie == Movie.objects.get()
