import pytest
from playwright.sync_api import expect

from tests.factories import make_movie
from tests.imports.files import LETTERBOXD, stars_of, zipped

pytestmark = pytest.mark.browser


def test_upload_a_zip_and_settle_a_row_with_one_click(page_as, alice, work, violations):
    make_movie("Alien", 1978)
    later = make_movie("Alien", 1980)
    page = page_as(alice)
    page.goto("/import/")
    file = {"name": "letterboxd.zip", "mimeType": "application/zip", "buffer": zipped(LETTERBOXD)}
    page.get_by_label("Choose your export").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    work()
    expect(page.get_by_role("link", name="To settle 1")).to_be_visible()
    assert violations(page) == []

    page.get_by_role("button", name="Alien (1980)").click()
    expect(page.get_by_role("link", name="Matched 1")).to_be_visible()
    expect(page.locator("#totals dd").first).to_have_text("2")
    expect(page.get_by_role("link", name="Change")).to_be_focused()
    assert stars_of(alice) == {"Alien": 4.5, "Aftersun": 5}
    assert later.ratings.exists()
