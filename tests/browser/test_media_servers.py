import time

import pytest
from playwright.sync_api import expect

from movierec.media.servers.models import Sync
from movierec.media.servers.sync.running import perform_sync
from tests.media.payloads import jellyfin
from tests.media.stand_ins import ADMIN_TOKEN, Film, Jellyfin
from tests.servers import serving

pytestmark = pytest.mark.browser


def test_from_connecting_a_server_to_rating_a_finished_film(page_as, admin, alice, violations):
    remote = Jellyfin()
    remote.shelves[0].films.append(Film(1, "Alien", 1979, imdb_id=78748, poster="a"))
    with serving(remote) as http:
        page = page_as(admin)
        page.goto("/manage/servers/")
        page.get_by_label("Address", exact=True).fill(http.url)
        page.get_by_label("API key").fill(ADMIN_TOKEN)
        page.get_by_role("button", name="Connect").click()
        page.get_by_role("button", name="Use this library").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        perform_sync(pk=Sync.objects.get().pk)
        expect(page.get_by_text("Films: 1")).to_be_visible()

        page = page_as(alice, phone=True)
        page.goto("/accounts/media/")
        page.get_by_role("button", name="Link with Quick Connect").click()
        expect(page.get_by_text("314159")).to_be_visible()
        assert violations(page) == []
        remote.approve("alice")
        expect(page.get_by_text("Reading your history")).to_be_visible()
        perform_sync(pk=Sync.objects.get().pk)
        expect(page.get_by_text("Last synced")).to_be_visible()

    page.get_by_role("button", name="Make my secret address").click()
    address = page.get_by_role("textbox", name="Jellyfin", exact=True).input_value()
    assert violations(page) == []
    assert page.request.post(address, data=jellyfin(int(time.time()))).ok

    page.goto("/")
    asking = page.get_by_role("region", name="How was it?")
    expect(asking.locator("img[src^='/posters/']")).to_be_attached()
    expect(page.get_by_text("not endorsed")).to_be_hidden()
    assert violations(page) == []
    asking.get_by_role("radio", name="4 stars", exact=True).click()
    asking.get_by_role("button", name="Don’t ask").click()
    expect(asking).to_be_hidden()
    rating = alice.ratings.get()
    assert rating.stars == 4

    page.goto(rating.movie.get_absolute_url())
    expect(page.get_by_role("link", name="Play on Attic")).to_be_visible()
