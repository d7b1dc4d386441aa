import io
from datetime import timedelta

import feedparser
import pytest
from allauth.account.models import EmailAddress
from django.db.models import F
from django.test import Client

from movierec.cinemas.services import add_cinema
from movierec.imports.archiving import document_of
from movierec.notes import services
from movierec.notes.models import Mention, Note, Subscription
from movierec.ratings.services import rate, set_mark
from movierec.social.friends import services as friends
from movierec.users.services import change_password, delete_account, set_site_private
from tests.cinemas.calendars import calendar, event
from tests.processes.servers import free_port


@pytest.fixture
def fan(trained_site, alice, settings):
    settings.SENDS_EMAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    EmailAddress.objects.create(user=alice, email="alice@example.org", verified=True)
    return alice


@pytest.fixture
def after(work):
    def passed(**span):
        Note.objects.update(created_at=F("created_at") - timedelta(**span))
        Subscription.objects.update(due_at=F("due_at") - timedelta(**span))
        services.start_due_notes()
        work()

    return passed


def subscribe(user, by_mail=True):
    return services.subscribe(user=user, by_mail=by_mail, origin="http://testserver")


def test_one_note_a_week_with_nothing_repeated(fan, bob, trained_site, after, mailoutbox):
    wanted, loved = trained_site.western[:2]
    set_mark(user=fan, movie=wanted, kind="watchlist", on=True)
    add_cinema(name="Rex", file=io.BytesIO(calendar(event(wanted.title, 3))), at="1,1")
    friends.set_findable(user=bob, findable=True)
    friends.follow(user=fan, member=bob)
    friends.approve(user=bob, username="alice")
    rate(user=bob, movie=loved, stars=5)

    pk = subscribe(fan).pk
    after(days=0)
    services.deliver(pk)
    services.unsubscribe(user=fan)
    subscribe(fan)
    after(days=6)
    (mail,) = mailoutbox
    assert f"http://testserver{wanted.get_absolute_url()}" in mail.body
    after(days=2)
    assert len(mailoutbox) == 2
    told = list(Mention.objects.order_by("pk").values_list("topic", "movie"))
    assert told[:2] == [("cinema", wanted.pk), ("friends", loved.pk)]
    assert [topic for topic, _ in told[2:]] == ["picks"] * 6
    assert len({movie for _, movie in told}) == len(document_of(fan)["weekly_notes"]) == 8
    delete_account(user=fan)
    assert not Mention.objects.exists()


def test_nothing_to_say_and_an_unconfirmed_address(fan, bob, after, mailoutbox, api_as):
    assert api_as(bob).put("/api/v1/me/note/", {"by_mail": True}).status_code == 400
    subscribe(bob, by_mail=False)
    after(days=0)
    assert not Note.objects.exists()
    subscribe(fan)
    EmailAddress.objects.update(verified=False)
    after(days=0)
    assert not mailoutbox


def test_a_mail_server_that_is_down_gets_it_later(fan, after, mailoutbox, settings):
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    subscribe(fan)
    after(days=0)
    settings.EMAIL_BACKEND = working
    after(hours=2)
    assert (len(mailoutbox), Note.objects.count()) == (1, 1)


def test_one_click_unsubscribes_on_a_private_site(fan, after, mailoutbox):
    set_site_private(private=True)
    subscribe(fan)
    after(days=0)
    url = mailoutbox[0].extra_headers["List-Unsubscribe"].strip("<>")
    mail_program = Client(enforce_csrf_checks=True)
    assert mail_program.get(url).status_code == 200
    assert Subscription.objects.exists()
    assert mail_program.post(url, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert not Subscription.objects.exists()


def test_the_feed_is_atom_and_its_address_goes_with_the_password(fan, after, api_as, client):
    set_site_private(private=True)
    url = api_as(fan).put("/api/v1/me/note/", {}).json()["feed_url"]
    after(days=0)
    feed = feedparser.parse(client.get(url).content)
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert feed.entries[0].summary.count("http://testserver/films/") == 3
    change_password(user=fan, password="another long password")
    assert client.get(url).status_code == 404
