from datetime import date

from movierec.ratings.models import Viewing
from movierec.ratings.services import rate, set_mark
from tests.guards.rules import ANYONE, MEMBERS, OWNER, Url

RATING = {"rating": 4}


def furnish(world):
    for user in (world.alice, world.bob, world.admin):
        for film in (world.film, *world.site.comedy[:3]):
            rate(user=user, movie=film, stars=5)
    set_mark(user=world.alice, movie=world.film, kind="watchlist", on=True)
    world.viewing = Viewing.objects.create(
        user=world.alice, movie=world.film, date=date(2020, 1, 1)
    )


URLS = {
    "rate": Url("film", POST=MEMBERS, data=RATING),
    "mark": Url("film", "watchlist", POST=MEMBERS),
    "film_actions": Url("film", GET=MEMBERS),
    "film_viewings": Url("film", GET=MEMBERS),
    "my_ratings": Url(GET=MEMBERS),
    "diary": Url(GET=MEMBERS),
    "log_viewing": Url(POST=MEMBERS, data={"movie": "film", "date": "2020-01-01"}),
    "marks": Url("watchlist", GET=MEMBERS),
    "for_you": Url(GET=ANYONE),
    "api:rating": Url("film", GET=MEMBERS, PUT=MEMBERS, DELETE=MEMBERS, data=RATING),
    "api:ratings": Url(GET=MEMBERS),
    "api:diary": Url(GET=MEMBERS),
    "api:viewing": Url("viewing", PATCH=OWNER, DELETE=OWNER, data={"date": "2020-01-02"}),
    "api:log_viewing": Url("film", POST=MEMBERS, data={"date": "2020-01-01"}),
    "api:watchlist": Url(GET=MEMBERS),
    "api:seen": Url(GET=MEMBERS),
    "api:hidden": Url(GET=MEMBERS),
    "api:liked": Url(GET=MEMBERS),
    "api:mark_liked": Url("film", PUT=MEMBERS, DELETE=MEMBERS),
    "api:mark_watchlist": Url("film", PUT=MEMBERS, DELETE=MEMBERS),
    "api:mark_seen": Url("film", PUT=MEMBERS, DELETE=MEMBERS),
    "api:mark_hidden": Url("film", PUT=MEMBERS, DELETE=MEMBERS),
    "api:recommendations": Url(GET=MEMBERS),
}
