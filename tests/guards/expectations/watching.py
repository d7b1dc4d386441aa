import io

from movierec.cinemas.services import add_cinema
from movierec.imports.models import FollowedDiary
from movierec.notes.services import subscribe
from tests.cinemas.calendars import calendar, event
from tests.guards.rules import ADMINS, ANYONE, MEMBERS, NOBODY, OWNER, SECRET, Url


def furnish(world):
    programme = io.BytesIO(calendar(event(world.film.title, 2)))
    world.cinema = add_cinema(name="Rex", file=programme, at="51.5,0")
    FollowedDiary.objects.create(user=world.alice, name=SECRET, state="done")
    subscribe(user=world.alice, by_mail=False, origin="http://testserver")


URLS = {
    "in_cinemas": Url(GET=MEMBERS, POST=MEMBERS),
    "manage_watching": Url(GET=ADMINS, POST=ADMINS),
    "cinema_change": Url("cinema", POST=ADMINS),
    "api:screenings": Url(GET=MEMBERS),
    "api:cinemas": Url(GET=ADMINS, POST=ADMINS),
    "api:cinema": Url("cinema", DELETE=ADMINS),
    "api:ways_to_watch": Url("film", GET=ANYONE),
    "letterboxd_settings": Url(GET=MEMBERS, POST=MEMBERS),
    "api:letterboxd": Url(GET=OWNER, PUT=MEMBERS, DELETE=MEMBERS),
    "note_settings": Url(GET=MEMBERS, POST=MEMBERS, data={"by": "feed"}),
    "note_feed": Url("wrong", GET=NOBODY),
    "note_unsubscribe": Url("wrong", GET=NOBODY, POST=NOBODY),
    "api:note": Url(GET=OWNER, PUT=MEMBERS, DELETE=MEMBERS),
    "latest_year": Url(GET=MEMBERS),
    "year": Url(2024, GET=MEMBERS),
    "api:year": Url(2024, GET=MEMBERS),
    "manifest": Url(GET=ANYONE),
    "hide_checklist": Url(POST=ADMINS),
}
