import io

import pytest
from playwright.sync_api import expect

from movierec.cinemas.services import add_cinema
from tests.cinemas.calendars import calendar, event

pytestmark = pytest.mark.browser


def test_near_me_sends_a_rounded_position_outside_the_address(page_as, alice):
    for name, at in [("London", "51.507,-0.128"), ("Brighton", "50.823,-0.137")]:
        add_cinema(name=name, file=io.BytesIO(calendar(event(f"{name} shorts", 2))), at=at)
    here = {"latitude": 50.82345, "longitude": -0.13712}
    page = page_as(alice, phone=True, geolocation=here, permissions=["geolocation"])
    page.goto("/cinemas/")
    with page.expect_request("**/cinemas/") as asked:
        page.get_by_role("button", name="Near me").click()
    assert asked.value.post_data_json["near"] == "50.82,-0.14"
    expect(page.locator(".showing").first).to_contain_text("Brighton · 0.4 km")
    page.get_by_label("How far").select_option("5")
    expect(page.locator(".showing")).to_have_count(1)
    page.get_by_label("Near this cinema").select_option(label="London")
    expect(page.locator(".showing")).to_contain_text(["London · 0.0 km"])
    assert page.url.endswith("/cinemas/")
