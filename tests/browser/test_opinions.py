import pytest
from playwright.sync_api import expect

from movierec.comments.services import write_comment
from movierec.opinions import services, tasks
from movierec.opinions.models import CommentReading
from tests.factories import make_member, make_movie
from tests.opinions.texts import COMPLAINT, PRAISE

pytestmark = pytest.mark.browser


def test_one_tap_accepts_the_stars_that_a_comment_suggests(page_as, alice, bob):
    film = make_movie()
    write_comment(user=bob, movie=film, text=COMPLAINT)
    write_comment(user=make_member("carol"), movie=film, text="Good fun, and very well acted.")
    page = page_as(alice)
    page.goto(film.get_absolute_url())
    page.locator("#comment-text").fill(PRAISE)
    page.get_by_role("button", name="Post comment").click()
    expect(page.locator(".comment")).to_have_count(3)

    services.start_reading()
    tasks.read_comments(CommentReading.objects.get().pk)
    page.get_by_role("button", name="Give it").dblclick()
    expect(page.locator(".offer")).to_have_count(0)
    assert alice.ratings.get().stars >= 4

    page.reload()
    expect(page.locator(".verdicts blockquote")).to_have_text([PRAISE, COMPLAINT])
