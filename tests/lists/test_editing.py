import html
import re

from movierec.lists import services
from movierec.lists.queries import movie_ids_of
from tests.factories import make_movie

HTMX = {"HX-Request": "true"}


def undo(client, response):
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', response.text))
    fields = {name: html.unescape(value) for name, value in fields.items() if "csrf" not in name}
    return client.post(re.search('action="(.*?)"', response.text)[1], fields, headers=HTMX)


def test_a_list_through_the_api(alice, films, api_as):
    api = api_as(alice)
    made = api.post("/api/v1/lists/", {"name": "Mùa hè"}).json()
    assert (made["name"], made["visibility"], made["movie_count"]) == ("Mùa hè", "private", 0)
    url = f"/api/v1/lists/{made['id']}/"
    for film in films[:3]:
        assert api.post(f"{url}movies/", {"movie": film.pk, "note": "Yes"}).status_code == 201
    assert api.put(f"{url}movies/{films[2].pk}/", {"position": 1}).json()["note"] == "Yes"
    assert api.delete(f"{url}movies/{films[0].pk}/").status_code == 204
    rows = api.get(f"{url}movies/").json()["results"]
    assert [(row["position"], row["movie"]["title"]) for row in rows] == [(1, "Heat"), (2, "Duel")]
    assert api.patch(url, {"ordered": True}).json()["name"] == "Mùa hè"
    assert api.patch(url, {"name": " "}).status_code == 400
    assert [row["id"] for row in api.get("/api/v1/lists/?q=MUA").json()["results"]] == [made["id"]]
    assert api.delete(url).status_code == 204
    assert not alice.lists.exists()


def test_undoing_a_removal_brings_back_the_place_and_the_note(top, films, alice, pages_as):
    services.set_note(movie_list=top, movie=films[1], note='A "truck"')
    client = pages_as(alice)
    removed = client.post(f"/lists/{top.pk}/entry/", {"movie": films[1].pk}, headers=HTMX)
    assert top.entries.count() == 3
    undo(client, removed)
    assert movie_ids_of(top, alice) == [film.pk for film in films]
    assert top.entries.get(movie=films[1]).note == 'A "truck"'


def test_renaming_in_an_old_tab_does_not_share_a_list_again(top, alice, pages_as):
    services.update_list(movie_list=top, visibility="everyone")
    client, url = pages_as(alice), f"/lists/{top.pk}/edit/"
    drawn = dict(re.findall(r'name="(initial-\w+)" value="([^"]*)"', client.get(url).text))
    services.update_list(movie_list=top, visibility="private")
    client.post(url, {**drawn, "name": "Best four", "visibility": "everyone", "ordered": "on"})
    top.refresh_from_db()
    assert (top.name, top.visibility, top.ordered) == ("Best four", "private", True)


def test_a_new_list_from_a_film_is_private_and_needs_a_name(films, alice, pages_as):
    client, url = pages_as(alice), f"/films/{films[0].pk}/lists/new/"
    for name in [" ", "a" * 201]:
        assert client.post(url, {"name": name}, headers=HTMX).status_code == 422
    client.post(url, {"name": "Samurai"}, headers=HTMX)
    made = alice.lists.get()
    assert (made.visibility, movie_ids_of(made, alice)) == ("private", [films[0].pk])


def test_more_lists_and_films_take_no_more_queries(top, alice, pages_as, api_as, count_queries):
    pages, api = pages_as(alice), api_as(alice)
    asked = [(pages, url) for url in ["/lists/", f"/lists/{top.pk}/", f"/lists/{top.pk}/films/"]]
    asked += [(api, "/api/v1/lists/"), (api, f"/api/v1/lists/{top.pk}/movies/")]
    before = [count_queries(*each) for each in asked]
    for n in range(3):
        for movie_list in (top, services.create_list(user=alice, name=str(n))):
            services.add_movie(movie_list=movie_list, movie=make_movie(f"Film {n}"))
    assert [count_queries(*each) for each in asked] == before
