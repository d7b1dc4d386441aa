import re
import threading
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from movierec.core.submissions.models import Submission
from movierec.users.invitations import invite
from movierec.users.models import User
from tests.factories import PASSWORD

SITE = "http://testserver"


class Tab:
    """A browser without JavaScript, showing one page."""

    def __init__(self, url, user=None):
        self.client, self.url = Client(enforce_csrf_checks=True), url
        if user:
            self.client.force_login(user)
        self.open(url)

    def open(self, url):
        self.url, self.page = url, self.client.get(url).text
        self.kept = dict(re.findall(r'name="(draft)" value="(\d+ text[^"]*)"', self.page))
        self.token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.page)[1]

    def post(self, fields, action=None, client=None, origin=SITE):
        return (client or self.client).post(
            action or self.url,
            {**self.kept, **fields, "csrfmiddlewaretoken": self.token},
            headers={"Origin": origin, "Referer": origin + self.url},
        )


@pytest.fixture
def film_page(site, alice):
    tab = Tab(site.films[0].get_absolute_url(), alice)
    tab.write = reverse("comment_write", args=[site.films[0].pk])
    return tab


def test_a_form_sent_twice_runs_once_and_a_fresh_form_runs_again(film_page, alice):
    first, second = (film_page.post({"text": "Good"}, film_page.write) for _ in range(2))
    assert first["Location"] == second["Location"]
    assert alice.comments.count() == 1

    film_page.post({"text": "Other words"}, film_page.write)
    film_page.open(film_page.url)
    film_page.post({"text": "Good"}, film_page.write)
    assert alice.comments.count() == 3


@pytest.mark.django_db(transaction=True)
def test_presses_that_arrive_together_run_once(film_page, alice):
    answers = []

    def press():
        client = Client()
        client.cookies.update(film_page.client.cookies)
        answers.append(film_page.post({"text": "Good"}, film_page.write, client)["Location"])
        connection.close()

    threads = [threading.Thread(target=press) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == [answers[0]] * 4
    assert alice.comments.count() == 1


@pytest.mark.parametrize("invited", [False, True])
def test_a_second_sign_up_signs_in_a_browser_that_dropped_the_first_answer(site, invited):
    tab = Tab(invite().get_absolute_url() if invited else reverse("account_signup"))
    fields = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD}
    dropped = Client()
    dropped.cookies.update(tab.client.cookies)
    first = tab.post(fields, client=dropped)
    assert tab.post(fields)["Location"] == first["Location"]
    assert User.objects.filter(username="carol").count() == 1
    assert tab.client.get(reverse("account_settings")).status_code == 200

    elsewhere = tab.post(fields, client=Client(enforce_csrf_checks=True), origin="http://other")
    assert elsewhere.status_code == 403


@pytest.mark.parametrize("first_answer", ["dropped", "kept"])
def test_a_second_sign_in_leaves_the_member_signed_in(alice, first_answer):
    tab, fields = Tab(reverse("account_login")), {"login": "alice", "password": PASSWORD}
    dropped = Client()
    dropped.cookies.update(tab.client.cookies)
    tab.post(fields, client=dropped if first_answer == "dropped" else None)
    page = tab.client.get(tab.post(fields)["Location"], follow=True)
    assert (page.resolver_match.url_name, page.wsgi_request.user) == ("home", alice)


def test_a_reload_neither_makes_a_token_nor_shows_it_again(alice):
    tab = Tab(reverse("account_tokens"), alice)
    secret = tab.post({"name": "phone"}).context["secret"]
    tab.open(tab.post({"name": "phone"})["Location"])
    assert "shown only once" in tab.page
    assert secret not in tab.page + str(Submission.objects.values())
    assert alice.tokens.count() == 1


def test_a_refused_form_shows_its_error_again(film_page):
    for _ in range(2):
        assert "errorlist" in film_page.post({"text": " "}, film_page.write).text


def test_a_list_that_htmx_sends_twice_is_made_once(film_page, site, alice):
    film_page.client.defaults["HTTP_HX_REQUEST"] = "true"
    for name in ["Noir", "Noir", "Rain"]:
        film_page.post({"name": name}, reverse("start_list", args=[site.films[0].pk]))
    assert sorted(alice.lists.values_list("name", flat=True)) == ["Noir", "Rain"]


def test_an_upload_is_a_repeat_only_if_the_file_is_the_same(site, alice):
    tab = Tab(reverse("imports"), alice)

    def upload(stars):
        file = SimpleUploadedFile("a.csv", b"Name,Year,Rating\nHorror 0,1980,%d\n" % stars)
        return tab.post({"file": file})["Location"]

    assert upload(4) == upload(4) != upload(5)


def test_a_run_that_never_finished_is_not_run_again_and_old_ones_are_dropped(film_page, alice):
    film_page.post({"text": "Good"}, film_page.write)
    Submission.objects.update(location=None, created_at=timezone.now() - timedelta(days=2))
    assert film_page.post({"text": "Good"}, film_page.write)["Location"] == film_page.url
    assert alice.comments.count() == 1

    film_page.post({"text": "Other words"}, film_page.write)
    assert Submission.objects.count() == 1


def test_text_outlasts_an_ended_session(film_page, alice):
    url = film_page.url
    del film_page.client.cookies["sessionid"]
    film_page.open(film_page.post({"text": "Long <b> words"}, film_page.write)["Location"])
    assert film_page.post({"login": "alice", "password": PASSWORD})["Location"] == url

    film_page.open(url)
    assert "Long &lt;b&gt; words</textarea>" in film_page.page
    film_page.open(url)
    assert "Long" not in film_page.page
    assert not alice.comments.exists()


def test_text_outlasts_signing_in_again_in_another_tab(film_page, alice):
    film_page.client.cookies["csrftoken"] = "b" * 32
    answer = film_page.post({"text": "Long words", "password": "a secret"}, film_page.write)
    film_page.open(answer["Location"])
    assert "Long words</textarea>" in film_page.page
    assert "a secret" not in film_page.page
    assert not alice.comments.exists()


def test_pages_are_not_stored_for_the_back_button(film_page):
    assert "no-store" in film_page.client.get(film_page.url)["Cache-Control"]


def test_a_password_is_never_kept_nor_a_draft_given_to_another(film_page, alice, bob):
    tab = Tab(reverse("account_delete"), alice)
    del tab.client.cookies["sessionid"]
    tab.post({"proof": PASSWORD})
    assert PASSWORD not in str(dict(tab.client.session))

    url = film_page.url
    del film_page.client.cookies["sessionid"]
    film_page.open(film_page.post({"text": "Her own words"}, film_page.write)["Location"])
    film_page.post({"login": "bob", "password": PASSWORD})
    film_page.open(url)
    assert "Her own words" not in film_page.page
