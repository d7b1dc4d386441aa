import html

import pytest

from movierec.movies.models import Feature, Movie
from movierec.ratings.services import rate
from tests.factories import make_member, make_movie


def titles(response):
    return [movie.title for movie in response.context["page"]]


@pytest.fixture
def films(db):
    return [
        make_movie("Alien", 1979, genres=["Horror"], directors=["Ridley Scott"]),
        make_movie("Aliens", 1986, genres=["Action", "Horror"], cast=["Ridley Scott"]),
        make_movie("Amélie", 2001, genres=["Comedy"]),
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sort=newest", ["Amélie", "Aliens", "Alien"]),
        ("genre=Horror&sort=oldest", ["Alien", "Aliens"]),
        ("year_from=1980&year_to=1999", ["Aliens"]),
        ("q=amelie", ["Amélie"]),
        ("q=alien", ["Alien", "Aliens"]),
        ("q=alien&sort=newest", ["Aliens", "Alien"]),
        ("q=alien&genre=Action", ["Aliens"]),
        ("q=&genre=&year_from=&year_to=1980&sort=", ["Alien"]),
    ],
)
def test_the_catalogue_is_searched_filtered_and_sorted(pages_as, films, query, expected):
    assert titles(pages_as(None).get(f"/films/?{query}")) == expected


def test_a_bad_filter_is_named_and_the_good_ones_still_apply(pages_as, films):
    response = pages_as(None).get("/films/?year_from=soon&genre=Comedy")
    assert titles(response) == ["Amélie"]
    assert "made no sense" in response.text


def test_paging_keeps_the_filters(pages_as, films, monkeypatch):
    monkeypatch.setattr("movierec.pages.movies.FILMS_A_PAGE", 1)
    client = pages_as(None)
    assert 'href="?genre=Horror&amp;page=2"' in client.get("/films/?genre=Horror").text
    assert titles(client.get("/films/?genre=Horror&page=99")) == ["Aliens"]


@pytest.mark.parametrize("url", ["/films/", "/for-you/"])
def test_an_empty_site_tells_its_admin_how_to_get_a_catalogue(pages_as, admin, alice, url):
    assert "Get a catalogue" in pages_as(admin).get(url).text
    assert "Get a catalogue" not in pages_as(alice).get(url).text


def test_the_histogram_shows_from_five_ratings_up(pages_as, films):
    for n in range(5):
        assert 'class="histogram"' not in pages_as(None).get(films[0].get_absolute_url()).text
        rate(user=make_member(f"member{n}", ratings_public=True), movie=films[0], stars=4)
    assert "4 stars: 5" in pages_as(None).get(films[0].get_absolute_url()).text


def test_a_film_has_predicted_stars_and_films_like_it(pages_as, alice, trained_site):
    for film in trained_site.horror[:4]:
        rate(user=alice, movie=film, stars=5)
    response = pages_as(alice).get(trained_site.horror[5].get_absolute_url())
    assert f"</span>{response.context['estimate'].stars:.1f}</span>" in response.text
    assert response.context["similar"][0] in trained_site.horror


def test_an_unlisted_film_shows_only_to_who_brought_it(pages_as, alice, bob):
    movie = make_movie(listed=False)
    movie.brought_by.add(alice)
    for url in [f"/films/{movie.pk}/{part}" for part in ["", "tally/", "actions/"]]:
        assert pages_as(alice).get(url).status_code == 200
        assert pages_as(bob).get(url).status_code == 404


def test_a_person_has_a_page_that_leads_to_their_other_role(pages_as, films):
    director, actor = Feature.objects.filter(name="Ridley Scott").order_by("-kind")
    response = pages_as(None).get(director.get_absolute_url())
    assert titles(response) == ["Alien"]
    assert f'href="{actor.get_absolute_url()}"' in response.text


def test_search_finds_films_and_people(pages_as, films):
    shown = pages_as(None).get("/search/", {"q": "ridley"}).context
    assert {movie.title for movie in shown["page"]} == {"Alien", "Aliens"}
    assert [person.name for person in shown["people"]] == ["Ridley Scott"]


def test_a_person_is_suggested_before_their_films_but_after_titles_that_fit(pages_as, films):
    make_movie("Ridley Road", 2021)
    options = pages_as(None).get("/search/suggestions/?q=ridl").context["options"]
    assert [str(option)[:8] for option in options[:3]] == [
        "Ridley R",
        "Ridley S",
        "Alien (1",
    ]


@pytest.mark.parametrize("value", ["\0", "-1", "9" * 30, "NaN", "😀" * 300])
def test_no_query_breaks_a_page(pages_as, alice, films, value):
    names = ["q", "genre", "year_from", "year_to", "sort", "page", "adventure", "runtime_max"]
    feature = Feature.objects.filter(kind="genre").first().get_absolute_url()
    client = pages_as(alice)
    for url in ["/films/", "/search/", "/search/suggestions/", "/for-you/", "/ratings/", feature]:
        assert client.get(url, dict.fromkeys(names, value)).status_code == 200


def test_markup_in_a_films_facts_stays_text(pages_as, alice):
    text = '<script>"{0}%s'
    movie = make_movie(f"{text} x", genres=[text], directors=[text], cast=[text], plot=text)
    Movie.objects.update(rating_mean=4)
    urls = [f"/films/{movie.pk}/", f"/films/{movie.pk}/actions/", "/films/", "/for-you/"]
    for url in [*urls, "/search/?q=script", "/search/suggestions/?q=script"]:
        page = pages_as(alice).get(url).text
        assert text in html.unescape(page)
        assert "<script>" not in page
