import pytest
from django.urls import reverse

from movierec.comments import services as comments
from movierec.comments.models import Comment
from movierec.core.jobs.models import JobState
from movierec.opinions import queries, tasks
from movierec.opinions.adapting import public_reviews
from movierec.opinions.engine.model import OpinionModel
from movierec.opinions.models import Adaptation, CommentOpinion, CommentReading
from movierec.ratings.models import Rating
from movierec.ratings.services import rate
from tests.factories import make_member, make_movie
from tests.opinions.texts import COMPLAINT, PLOT, PRAISE, site_slang

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


@pytest.fixture
def film():
    return make_movie()


def say(user, film, text, **options):
    user = make_member(user) if isinstance(user, str) else user
    return comments.write_comment(user=user, movie=film, text=text, **options)


def test_posting_does_not_wait_and_an_edit_is_read_again(alice, film, api_as, work):
    api = api_as(alice)
    posted = api.post(reverse("api:movie_comments", args=[film.pk]), {"text": PRAISE}).json()
    assert posted["tone"] is None
    work()
    url = reverse("api:comment", args=[posted["id"]])
    assert api.get(url).json()["tone"] == "positive"
    assert api.patch(url, {"text": COMPLAINT}).json()["tone"] is None
    work()
    assert api.get(url).json()["tone"] == "negative"
    api.patch(url, {"text": "Phim này hay quá."})
    work()
    assert api.get(url).json()["tone"] == ""


def test_an_edit_during_the_reading_is_not_given_the_old_tone(alice, film, work, monkeypatch):
    comment, read = say(alice, film, PRAISE), OpinionModel.read

    def read_during_an_edit(model, texts):
        Comment.objects.update(text=COMPLAINT)
        return read(model, texts)

    monkeypatch.setattr(OpinionModel, "read", read_during_an_edit)
    work()
    assert CommentOpinion.objects.get(comment=comment).tone == "negative"


def test_what_people_say(alice, bob, film, pages_as, api_as, work):
    def summary():
        work()
        return api_as(None).get(reverse("api:movie_opinions", args=[film.pk])).json()["summary"]

    say(alice, film, "Terrible and dull.")
    praise = say(alice, film, f"I saw it on Sunday. {PRAISE}")
    complaint = say(bob, film, COMPLAINT)
    say("spoiler", film, "A stunning, perfect, wonderful masterpiece!", spoiler=True)
    say("replier", film, "Terrible, awful, boring and bad.", parent=praise.pk)
    Comment.objects.create(user=make_member("private"), movie=film, text=PRAISE, private=True)
    assert summary() is None

    say("carol", film, "Good fun.")
    say("dan", film, "Pretty good.")
    assert summary() == {
        "covered": True,
        "positive": 2,
        "neutral": 1,
        "negative": 1,
        "praise": {"comment_id": praise.pk, "author": "alice", "text": PRAISE},
        "complaint": {
            "comment_id": complaint.pk,
            "author": "bob",
            "text": COMPLAINT,
        },
    }
    assert "Of 4 people: 2 positive" in pages_as(None).get(film.get_absolute_url()).text

    say("erin", film, PRAISE)
    comments.report_comment(user=alice, comment=complaint, reason="spoiler")
    assert (summary()["negative"], summary()["complaint"]) == (0, None)
    comments.delete_comment(user=alice, comment=praise)  # Its reply keeps the row.
    assert CommentOpinion.objects.get(comment=praise).tone == ""


def test_comments_are_filtered_by_tone(alice, bob, film, pages_as, api_as, work):
    say(alice, film, PRAISE)
    say(bob, film, COMPLAINT)
    work()
    page = pages_as(None).get(reverse("film_comments", args=[film.pk]), {"tone": "negative"}).text
    assert (COMPLAINT in page, PRAISE in page, "Negative · automatic" in page) == (
        True,
        False,
        True,
    )
    url = reverse("api:movie_comments", args=[film.pk])
    found = api_as(None).get(url, {"tone": "positive"}).json()["results"]
    assert [each["text"] for each in found] == [PRAISE]
    assert api_as(None).get(url, {"tone": "angry"}).status_code == 400


def test_a_clear_opinion_counts_until_it_is_rated_or_declined(alice, film, api_as, work):
    other = make_movie("Heat")
    praise, complaint = say(alice, film, PRAISE), say(alice, other, COMPLAINT)
    version = alice.taste_version
    work()
    alice.refresh_from_db()
    assert alice.taste_version > version
    assert [row[1:3] for row in queries.clear_opinions([alice.pk])] == [
        (film.pk, True),
        (other.pk, False),
    ]
    assert not Rating.objects.exists()

    api = api_as(alice)
    first, second = (reverse("api:comment_offers", args=[c.pk]) for c in (praise, complaint))
    assert api.get(first).json()["stars"] >= 4
    assert api.get(second).json()["stars"] <= 2
    rate(user=alice, movie=film, stars=4)
    assert api.get(first).json()["stars"] is None
    assert api.post(second, {"decline": "stars"}).json()["stars"] is None
    assert queries.clear_opinions([alice.pk]) == []


def test_a_retold_plot_gets_an_offer_of_a_cover(alice, bob, film, pages_as, work):
    comment = say(alice, film, PLOT)
    work()
    offer, url = "Cover it as a spoiler", film.get_absolute_url()
    assert offer in pages_as(alice).get(url).text
    assert offer not in pages_as(bob).get(url).text
    answer = pages_as(alice).post(
        reverse("comment_offers", args=[comment.pk]), {"cover": 1}, headers=HTMX
    )
    assert "Spoilers ahead" in answer.text
    assert offer not in answer.text


def test_queries_do_not_grow_with_the_comments(alice, film, pages_as, count_queries, work):
    def count():
        work()
        return count_queries(pages_as(alice), reverse("film_comments", args=[film.pk]))

    say("first", film, PRAISE)
    few = count()
    for n in range(5):
        say(f"member{n}", film, COMPLAINT)
    assert count() == few


def fill(texts_of, **fields):
    films = [make_movie(f"Film {n}", plot=PLOT) for n in range(24)]
    for n in range(6):
        user = make_member(f"member{n}")
        for film, (text, stars) in zip(films, texts_of(n), strict=True):
            Comment.objects.create(user=user, movie=film, text=text, **fields)
            Rating.objects.create(user=user, movie=film, half_stars=2 * stars)


def test_an_adapted_model_goes_live_if_it_is_better(work):
    fill(site_slang)
    for _ in range(2):
        tasks.sweep()
        work()
    adaptation = Adaptation.objects.get()
    assert adaptation.auc_after > adaptation.auc_before
    assert {*CommentOpinion.objects.values_list("read_by", flat=True)} == {
        queries.model_name(adaptation.pk)
    }


def test_an_adapted_model_that_is_no_better_is_dropped(work):
    fill(lambda n: [(PRAISE, 5), (COMPLAINT, 1)] * 12)
    tasks.sweep()
    work()
    assert Adaptation.objects.get().state == JobState.DONE
    assert queries.live_model_name() == queries.model_name()


def test_private_text_is_never_learned_from():
    fill(site_slang, private=True)
    tasks.sweep()
    assert not Adaptation.objects.exists()
    assert public_reviews() == []


def test_a_missing_encoder_fails_once_and_comments_still_post(alice, film, settings, work):
    settings.TEXT_ENCODER = "no such folder"
    say(alice, film, PRAISE)
    work()
    failed = CommentReading.objects.get(state=JobState.FAILED)
    say(alice, film, COMPLAINT)
    work()
    assert CommentReading.objects.get() == failed
    assert "MOVIEREC_TEXT_ENCODER" in failed.error
