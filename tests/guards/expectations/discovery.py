from movierec.discovery.models import Collection
from movierec.discovery.tasks import sweep
from tests.guards.rules import ANYONE, MEMBERS, Url


def furnish(world):
    sweep()
    world.work()
    world.collection = Collection.objects.first()


URLS = {
    "home": Url(GET=ANYONE),
    "collections": Url(GET=ANYONE),
    "collection": Url("collection", GET=ANYONE),
    "picker": Url(GET=MEMBERS),
    "picker_search": Url(GET=MEMBERS),
    "picker_finish": Url(POST=MEMBERS),
    "picker_card": Url("film", GET=MEMBERS),
    "picker_answer": Url("film", POST=MEMBERS),
    "picker_undo": Url("film", POST=MEMBERS),
    "my_taste": Url(GET=MEMBERS),
    "taste_links": Url("genre", GET=MEMBERS),
    "switch_link": Url("director", POST=MEMBERS),
    "api:shelves": Url(GET=ANYONE),
    "api:collections": Url(GET=ANYONE),
    "api:collection": Url("collection", GET=ANYONE),
    "api:collection_movies": Url("collection", GET=ANYONE),
    "api:picker": Url(GET=MEMBERS, DELETE=MEMBERS),
    "api:picker_answer": Url("film", PUT=MEMBERS, DELETE=MEMBERS),
    "api:taste": Url(GET=MEMBERS),
    "api:taste_links": Url(GET=MEMBERS),
    "api:muted_link": Url("director", PUT=MEMBERS, DELETE=MEMBERS),
}
