from dataclasses import replace
from datetime import date

from django.urls import reverse

from movierec.catalogue.curation.joining import join_films
from movierec.catalogue.curation.listing import dismiss_films, list_shared_films
from movierec.catalogue.curation.services import delete_movie
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.movies.services import add_movie
from movierec.movies.sources import WIKIDATA
from tests.factories import make_movie

DECIDE = "/manage/films/decide/"


def test_many_films_are_confirmed_without_twins_and_then_merged(pages_as, admin):
    alien = make_movie("Alien", 1979)
    _twin, heat, again = (make_movie(name, listed=False) for name in ["ALIEN", "Heat", "HEAT"])
    later = make_movie("Came later", listed=False)
    client = pages_as(admin)
    page = client.post(DECIDE, {"action": "confirm", "all_up_to": again.pk}, follow=True)
    assert "Confirmed 1 film." in page.text
    assert set(Movie.objects.listed()) == {alien, heat}
    client.post(DECIDE, {"action": "merge", "all_up_to": later.pk})
    assert set(Movie.objects.all()) == {alien, heat, later}


def test_a_dismissed_film_leaves_the_queue_but_not_its_member(pages_as, api_as, admin, alice):
    film = make_movie("Our wedding", listed=False)
    film.brought_by.add(alice)
    client = pages_as(admin)
    client.post(DECIDE, {"action": "dismiss", "films": [film.pk]})
    assert not client.get("/manage/films/").context["films"]
    assert client.get("/manage/films/?dismissed=1").context["films"] == [film]
    assert film in Movie.objects.visible_to(alice)
    restored = {"action": "restore", "movies": [film.pk]}
    assert api_as(admin).post("/api/v1/curation/decisions/", restored).json() == {"count": 1}


def test_a_film_that_two_members_brought_is_listed_until_a_source_knows_better(alice, bob):
    both, alone, undated, dismissed = films = [
        make_movie(title, year, listed=False)
        for title, year in [("aftersun", 2022), ("Mine", 2022), ("Undated", None), ("No", 2022)]
    ]
    alone.brought_by.add(alice)
    for film in (both, undated, dismissed):
        film.brought_by.add(alice, bob)
    dismiss_films(movie_ids=[dismissed.pk])
    assert list_shared_films(movie_ids=[film.pk for film in films]) == 1
    join_films(source=WIKIDATA, films=[Facts("Aftersun", 2022)])
    assert [str(film) for film in Movie.objects.listed()] == ["Aftersun (2022)"]


def test_confirm_saves_what_was_typed(pages_as, admin):
    film = make_movie("Aleim", listed=False)
    typed = {"title": "Alien", "year": 1979, "confirm": 1}
    pages_as(admin).post(f"/manage/films/{film.pk}/", typed)
    film.refresh_from_db()
    assert (film.title, film.listed, film.corrected) == ("Alien", True, ["title"])


def test_saving_the_form_unchanged_changes_nothing(pages_as, admin):
    facts = Facts(
        "Alien",
        plot="Two\nlines.",
        release_date=date(1979, 5, 25),
        minimum_age=0,
        is_series=True,
        wikidata_id=103569,
        wikipedia_article="Alien (film)",
        votes=5,
        features={"genre": ["Sci-Fi", "Horror"], "writer": ["Dan O'Bannon"]},
    )
    film = add_movie(facts=facts)
    client, url = pages_as(admin), f"/manage/films/{film.pk}/"
    typed = {field.name: field.value() for field in client.get(url).context["form"]}
    typed = {name: value for name, value in typed.items() if value is not None}
    assert client.post(url, typed | {"plot": "Two\r\nlines."}).status_code == 302
    assert facts_of([film.pk])[film.pk] == facts.cleaned()


def test_a_deleted_film_is_not_added_again(db):
    film = Facts("Alien", 1979, wikidata_id=103569)
    join_films(source=WIKIDATA, films=[film])
    delete_movie(movie=Movie.objects.get())
    assert join_films(source=WIKIDATA, films=[film, replace(film, wikidata_id=1)]).added == 1


def test_djangos_admin_refuses_a_wrong_year_and_a_twin(pages_as, admin):
    make_movie("Alien", imdb_id=7)
    add = reverse("admin:movies_movie_add")
    for name, value in [("year", 19790), ("imdb_id", 7), ("runtime", 0)]:
        page = pages_as(admin).post(add, {"title": "Heat", name: value})
        assert list(page.context["adminform"].form.errors) == [name]
    assert Movie.objects.count() == 1
