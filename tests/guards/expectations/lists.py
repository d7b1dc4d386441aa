from movierec.lists.services import add_movie, create_list
from tests.guards.rules import ANYONE, MEMBERS, OWNER, SECRET, Url

FILM = {"movie": "film"}
NAME = {"name": "Westerns", "visibility": "private"}


def furnish(world):
    world.list = create_list(user=world.alice, name=SECRET, description=SECRET, ordered=True)
    for film in (world.film, *world.site.comedy[:2]):
        add_movie(movie_list=world.list, movie=film, note=SECRET)


URLS = {
    "lists": Url(GET=ANYONE),
    "new_list": Url(GET=MEMBERS, POST=MEMBERS, data=NAME),
    "list": Url("list", GET=OWNER),
    "edit_list": Url("list", GET=OWNER, POST=OWNER, data=NAME),
    "delete_list": Url("list", POST=OWNER),
    "list_films": Url("list", GET=OWNER),
    "list_entry": Url("list", POST=OWNER, data=FILM),
    "list_move": Url("list", POST=OWNER, data={**FILM, "number": 2}),
    "list_note": Url("list", POST=OWNER, data=FILM),
    "film_lists": Url("film", GET=MEMBERS),
    "start_list": Url("film", POST=MEMBERS, data=NAME),
    "api:lists": Url(GET=MEMBERS, POST=MEMBERS, data=NAME),
    "api:list": Url("list", GET=OWNER, PATCH=OWNER, DELETE=OWNER, data=NAME),
    "api:list_movies": Url("list", GET=OWNER, POST=OWNER, data=FILM),
    "api:list_movie": Url("list", "film", PUT=OWNER, DELETE=OWNER),
}
