from django.template.loader import render_to_string
from django.test import Client


def test_a_missing_page_says_what_to_do_next(pages_as):
    response = pages_as(None).get("/films/99999999999999999999/")
    assert response.status_code == 404
    assert "Try the search above" in response.text


def test_a_stale_form_says_what_to_do_next(db):
    response = Client(enforce_csrf_checks=True).post("/films/1/rate/")
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_the_page_for_a_crash_needs_neither_request_nor_database():
    assert "Try again in a moment" in render_to_string("500.html")
