import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.factories import make_movie

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("scripts", [True, False])
def test_tmdb_is_credited_and_contacted_only_where_its_posters_show(page_as, scripts):
    drawn = make_movie("Drawn")
    borrowed = make_movie("Borrowed", tmdb_poster="/a.jpg", tmdb_fetched_at=timezone.now())
    page, asked = page_as(None, java_script_enabled=scripts), []

    def stand_in(route):
        asked.append(route.request.url)
        route.fulfill(
            content_type="image/svg+xml", body='<svg xmlns="http://www.w3.org/2000/svg"/>'
        )

    page.route(re.compile("^https://"), stand_in)
    page.goto(f"{drawn.get_absolute_url()}comments/")
    expect(page.get_by_text("not endorsed")).to_be_hidden()
    assert asked == []

    page.goto(f"{borrowed.get_absolute_url()}comments/")
    expect(page.get_by_text("not endorsed")).to_be_visible()
    assert any("logos" in url for url in asked)
