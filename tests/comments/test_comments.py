import pytest
from django.urls import reverse

from movierec.comments.models import Comment, Report
from movierec.comments.moderation import settle_reports
from movierec.comments.services import (
    LONGEST,
    delete_comment,
    report_comment,
    write_comment,
)
from tests.factories import make_member, make_movie


@pytest.fixture
def film(db):
    return make_movie()


@pytest.fixture
def comment(alice, film):
    return write_comment(user=alice, movie=film, text="The cat makes it")


def api(thing):
    if isinstance(thing, Comment):
        return f"/api/v1/comments/{thing.pk}/"
    return f"/api/v1/movies/{thing.pk}/comments/"


def test_write_edit_and_delete_with_plain_forms(pages_as, alice, film):
    browser = pages_as(alice)
    page = browser.post(reverse("comment_write", args=[film.pk]), {"text": "Tense"}, follow=True)
    assert "Tense" in page.text
    pk = Comment.objects.get().pk
    page = browser.post(reverse("comment_edit", args=[pk]), {"text": "Très tendu"}, follow=True)
    assert "Très tendu" in page.text
    assert "edited" in page.text
    browser.get(reverse("comment_delete", args=[pk]))
    assert Comment.objects.exists()
    browser.post(reverse("comment_delete", args=[pk]))
    assert not Comment.objects.exists()


def test_write_edit_and_delete_through_the_api(api_as, alice, film):
    client = api_as(alice)
    assert client.post(api(film), {"text": "Tense", "spoiler": True}).status_code == 201
    client.patch(api(Comment.objects.get()), {"text": "Taut"})
    [row] = api_as(None).get(api(film)).json()["results"]
    assert (row["author"], row["text"], row["spoiler"]) == ("alice", "Taut", True)
    assert client.delete(api(Comment.objects.get())).status_code == 204


def test_text_stays_text_and_a_spoiler_is_covered(pages_as, alice, film):
    write_comment(user=alice, movie=film, text="<b>Ash</b> {{ user }}", spoiler=True)
    page = pages_as(None).get(film.get_absolute_url()).text
    cover = page.partition('<details class="spoiler">')[2].partition("</details>")[0]
    assert "&lt;b&gt;Ash&lt;/b&gt; {{ user }}" in cover


@pytest.mark.parametrize("text", ["", " \n ", "a\0b", "x" * (LONGEST + 1)], ids=len)
def test_bad_text_is_refused(api_as, alice, film, text):
    assert "text" in api_as(alice).post(api(film), {"text": text}).json()
    assert not Comment.objects.exists()


def test_a_refused_comment_is_handed_back_with_the_reason(pages_as, alice, film):
    url, text = reverse("comment_write", args=[film.pk]), "x" * (LONGEST + 1)
    page = pages_as(alice).post(url, {"text": text}).text
    assert text in page
    assert str(LONGEST + 1) in page
    page = pages_as(alice).post(url, {"text": "Too late", "parent": 10**30}).text
    assert "Too late" in page
    assert "has gone" in page


def test_a_browsers_line_breaks_count_once(alice, film):
    assert len(write_comment(user=alice, movie=film, text="a\r\n" * 5000).text) == LONGEST - 1


def test_a_reply_to_a_reply_joins_the_thread_of_the_same_film(api_as, bob, film, comment):
    client = api_as(bob)
    reply = client.post(api(film), {"text": "Jones!", "parent": comment.pk}).json()
    again = client.post(api(film), {"text": "Yes", "parent": reply["id"]}).json()
    assert again["parent"] == comment.pk
    assert client.get(f"{api(comment)}replies/").json()["results"] == [reply, again]
    elsewhere = client.post(api(make_movie("Heat")), {"text": "?", "parent": comment.pk})
    assert elsewhere.status_code == 400


def test_replies_outlive_their_head_which_goes_with_the_last(api_as, alice, bob, film, comment):
    reply = write_comment(user=bob, movie=film, text="Jones!", parent=comment.pk)
    api_as(alice).delete(api(comment))
    rows = api_as(None).get(api(film)).json()["results"]
    assert [(row["author"], row["text"]) for row in rows] == [("bob", "Jones!"), (None, "")]
    api_as(bob).delete(api(reply))
    assert not Comment.objects.exists()


def test_an_imported_review_is_its_authors_alone_until_published(
    pages_as, api_as, alice, bob, admin, film
):
    review = Comment.objects.create(user=alice, movie=film, text="My diary", private=True)
    for other in (None, bob, admin):
        assert "My diary" not in pages_as(other).get(film.get_absolute_url()).text
        assert api_as(other).get(api(film)).json()["count"] == 0
        assert api_as(other).get(api(review)).status_code == 404
    assert api_as(bob).post(api(film), {"text": "?", "parent": review.pk}).status_code == 400
    assert "My diary" in pages_as(alice).get(reverse("my_comments"), {"private": 1}).text

    pages_as(alice).post(reverse("comment_publish", args=[review.pk]))
    assert "My diary" in pages_as(None).get(film.get_absolute_url()).text


def test_publishing_all_leaves_other_members_reviews_private(api_as, alice, bob, film):
    for user in (alice, alice, bob):
        Comment.objects.create(user=user, movie=film, text="Review", private=True)
    api_as(alice).post("/api/v1/me/comments/publish/")
    assert Comment.objects.get(private=True).user == bob


def test_a_long_imported_review_can_still_be_corrected(api_as, alice, film):
    review = Comment.objects.create(user=alice, movie=film, text="x" * 2 * LONGEST, private=True)
    assert api_as(alice).patch(api(review), {"text": "y" * 2 * LONGEST}).json()["private"]


def test_comments_on_an_unlisted_film_are_as_hidden_as_the_film(api_as, alice, bob):
    film = make_movie(listed=False)
    film.brought_by.add(alice)
    comment = write_comment(user=alice, movie=film, text="Our wedding")
    assert [api_as(user).get(api(comment)).status_code for user in (alice, bob)] == [200, 404]


@pytest.mark.parametrize(
    ("verdict", "left"), [("keep", [False]), ("cover", [True]), ("remove", [])]
)
def test_reports_queue_once_and_a_verdict_settles_them(
    pages_as, api_as, bob, admin, comment, verdict, left
):
    for user in (bob, bob, make_member("carol")):
        pages_as(user).post(reverse("comment_report", args=[comment.pk]), {"reason": "spoiler"})
    [row] = api_as(admin).get("/api/v1/moderation/").json()["results"]
    assert [report["reporter"] for report in row["reports"]] == ["bob", "carol"]
    assert comment.text in pages_as(admin).get(reverse("manage_moderation")).text

    pages_as(admin).post(reverse("manage_verdict", args=[comment.pk]), {"verdict": verdict})
    assert not Report.objects.exists()
    assert [comment.spoiler for comment in Comment.objects.all()] == left


def test_paging_reaches_every_thread_and_a_reply_opens_on_its_own_page(
    pages_as, bob, film, comment
):
    replies = [
        write_comment(user=bob, movie=film, text=f"reply {n}.", parent=comment.pk)
        for n in range(25)
    ]
    for n in range(12):
        write_comment(user=bob, movie=film, text=f"thread {n}.")
    browser = pages_as(None)
    last_page = browser.get(reverse("film_comments", args=[film.pk]), {"page": 2}).text
    for text in ["thread 0.", comment.text, "Read 23 earlier replies", "reply 24."]:
        assert text in last_page
    for reply in replies[19:21]:
        assert reply.text in browser.get(reply.get_absolute_url()).text


def test_queries_do_not_grow_with_the_comments(pages_as, admin, film, count_queries):
    def converse(name):
        user = make_member(name, ratings_public=True)
        head = write_comment(user=user, movie=film, text="Head")
        for parent in (head, Comment.objects.first()):
            reply = write_comment(user=admin, movie=film, text="Reply", parent=parent.pk)
            report_comment(user=user, comment=reply, reason="spam")
        return head

    converse("one"), converse("two")  # From three threads on, a film has a summary to look up.
    head, browser = converse("first"), pages_as(admin)
    urls = [
        *(film.get_absolute_url(), reverse("film_comments", args=[film.pk]), api(film)),
        *(reverse("comment", args=[head.pk]), f"{api(head)}replies/"),
        *(reverse("my_comments"), reverse("api:my_comments")),
        *(reverse("manage_moderation"), reverse("api:moderation")),
    ]
    few = {url: count_queries(browser, url) for url in urls}
    for n in range(6):
        converse(f"member{n}")
    assert {url: count_queries(browser, url) for url in urls} == few


def test_an_admins_cover_outlasts_the_authors_edits(pages_as, api_as, alice, comment):
    settle_reports(comment=comment, verdict="cover")
    pages_as(alice).post(reverse("comment_edit", args=[comment.pk]), {"text": "The cat lives"})
    row = api_as(alice).patch(api(comment), {"spoiler": False}).json()
    comment.refresh_from_db()
    assert (comment.text, comment.spoiler, row["spoiler"]) == ("The cat lives", True, True)


def test_a_report_keeps_the_words_that_were_reported(pages_as, api_as, alice, bob, admin, comment):
    report_comment(user=bob, comment=comment, reason="abuse")
    api_as(alice).patch(api(comment), {"text": "Something mild"})
    report_comment(user=bob, comment=comment, reason="spam")
    page = pages_as(admin).get(reverse("manage_moderation")).text
    assert "The cat makes it" in page
    assert "Something mild" in page
    [row] = api_as(admin).get("/api/v1/moderation/").json()["results"]
    assert row["reports"][0]["text"] == "The cat makes it"


def test_admins_see_how_many_comments_are_waiting(pages_as, bob, admin, comment):
    for reporter in (bob, admin):
        report_comment(user=reporter, comment=comment, reason="spam")
    count = 'Moderation <span class="badge accent">1</span>'
    assert count in pages_as(admin).get("/films/").text
    assert "Moderation" not in pages_as(bob).get("/films/").text


def test_a_reply_to_a_deleted_comment_can_be_posted_on_its_own(pages_as, alice, bob, film, comment):
    delete_comment(user=alice, comment=comment)
    url, browser = reverse("comment_write", args=[film.pk]), pages_as(bob)
    form = browser.post(url, {"text": "Jones!", "parent": comment.pk}).context["form"]
    browser.post(url, {field.name: field.value() or "" for field in form})
    assert list(bob.comments.values_list("text", "parent")) == [("Jones!", None)]


def test_an_edit_of_a_removed_comment_hands_the_words_back(pages_as, alice, admin, comment):
    delete_comment(user=admin, comment=comment)
    url, origin = reverse("comment_edit", args=[comment.pk]), {"Origin": "http://testserver"}
    page = pages_as(alice).post(
        url, {"text": "Second thoughts", "draft": f"{alice.pk} text"}, headers=origin
    )
    assert "Second thoughts</textarea>" in page.text


def test_deleting_or_judging_a_comment_that_has_gone_ends_well(pages_as, alice, admin, comment):
    delete_comment(user=alice, comment=comment)
    deleted = pages_as(alice).post(reverse("comment_delete", args=[comment.pk]))
    judged = pages_as(admin).post(reverse("manage_verdict", args=[comment.pk]), {"verdict": "keep"})
    assert deleted.status_code == judged.status_code == 302
