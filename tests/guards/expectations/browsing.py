from movierec.movies.models import Feature
from tests.guards.rules import ADMINS, ANYONE, Url


def furnish(world):
    world.director = Feature.objects.filter(kind="director").first()


URLS = {
    "movies": Url(GET=ANYONE),
    "movie": Url("film", GET=ANYONE),
    "tally": Url("film", GET=ANYONE),
    "similar_movies": Url("film", GET=ANYONE),
    "feature": Url("director", GET=ANYONE),
    "search": Url(GET=ANYONE),
    "suggestions": Url(GET=ANYONE),
    "curation_decide": Url(POST=ADMINS, data={"action": "dismiss"}),
    "api:curation_decisions": Url(POST=ADMINS),
    "api:movies": Url(GET=ANYONE),
    "api:movie": Url("film", GET=ANYONE),
    "api:similar_movies": Url("film", GET=ANYONE),
    "api:suggestions": Url(GET=ANYONE),
    "api:genres": Url(GET=ANYONE),
    "api:people": Url(GET=ANYONE),
    "api:feature": Url("director", GET=ANYONE),
    "api:schema": Url(GET=ANYONE),
    "api:docs": Url(GET=ANYONE),
}
