import io
import os
import re

import numpy as np
import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from filtering.engine.core.plots import cosines
from filtering.queries import recommend
from filtering.services import train_now
from filtering.serving.model_cache import live_model
from movierec.catalogue.encoding import services as encoding
from movierec.catalogue.encoding.models import Encoding, PlotVector
from movierec.clubs import services as clubs
from movierec.core import encoder
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.services import add_movies
from movierec.ratings.services import rate
from movierec.users.services import set_age_limit

VISITOR = AnonymousUser()


def titles(text, user=VISITOR):
    return [item.movie.title for item in recommend(user, ask=text).items]


def chips(text):
    return {chip.label: chip.without for chip in recommend(VISITOR, ask=text).chips}


def test_limits_and_exclusions_filter(trained):
    for text, expected in {
        "Korean thriller": {"Quiet Rain", "Fast Knife"},
        "phim giật gân Hàn Quốc dưới 2 tiếng": {"Fast Knife"},
        "phim hai huoc thap nien 90, khong hoat hinh": {"Again Tomorrow"},
        "something funny for a six-year-old": {"Toy Town"},
        "comedy, no horror or mystery, under 100 minutes": {"Toy Town"},
        "a comedy of 1h30 or less": {"Toy Town"},
        "Sciarra": {"Paris Chase", "Painted Lady"},
        "crime, nothing over two and a half hours": {"Small Change"},
        "French, after 2011": {"Painted Lady"},
        "comedy from the 2000s without zombies": set(),
        "xqzzv blorfk": set(),
    }.items():
        assert set(titles(text)) == expected, text


def test_the_rest_ranks(trained):
    for text, first in {
        "slow Korean thriller": "Quiet Rain",
        "90s heist, not too violent": "The Vault",
        "like Daggers Drawn but shorter": "The Butler Did It",
        "I loved daggers drawn": "The Long Inquest",
        "a man relives the same day": "Again Tomorrow",
        "a rude man with no future relives a day": "Again Tomorrow",
    }.items():
        assert titles(text)[0] == first, text
    assert "Daggers Drawn" not in titles("like Daggers Drawn")


def test_a_co_production_a_gory_comedy_and_a_film_in_colour_come_after(catalogue):
    def film(title, year, votes, **features):
        return Facts(title, year, votes=votes, outside_rating=7.5, features=features)

    places = ["France", "United Kingdom", "United States"]
    add_movies(
        films=[
            film("Love Abroad", 2003, 900_000, genre=["Romance"], country=places),
            film("Brief Meeting", 1945, 40_000, genre=["Romance"]),
            film("The Draught", 2001, 600_000, genre=["Horror"]),
        ]
    )
    train_now(may_tune=False)
    assert titles("French romance") == ["Painted Lady", "Love Abroad"]
    assert titles("scary but not gory") == ["The Draught", "Night Bites"]
    assert titles("black and white romance")[0] == "Brief Meeting"


def test_a_mood_orders_the_films_on_the_subject_and_lifts_no_others(catalogue):
    gory = {"genre": ["Horror", "Action"], "keyword": ["splatter"]}
    add_movies(films=[Facts("Red Streets", 2005, votes=900_000, plot="Zombies.", features=gory)])
    train_now(may_tune=False)
    for text in ["zombies, not too gory", "cosy zombies"]:
        assert titles(text)[0] == "Night Bites", text
    assert set(titles("a cosy heist")[:2]) == {"The Vault", "Small Change"}


def test_a_surname_may_be_typed_in_parts_but_common_words_make_none(catalogue):
    plots = ["An old man rides a mower.", *(f"An old man has {n} cats." for n in range(9))]
    films = [Facts(f"Tale {n}", 1999, plot=plot) for n, plot in enumerate(plots)]
    for name in ["Gus Oldman", "Leo DiMarco", "Rob De Nero"]:
        films += [Facts(f"{name[0]}{n}", 2000, features={"director": [name]}) for n in (1, 2)]
    add_movies(films=films)
    train_now(may_tune=False)
    assert titles("an old man rides a mower")[0] == "Tale 0"
    assert set(titles("oldman")) == {"G1", "G2"}
    assert set(titles("di marco")) == {"L1", "L2"}
    assert list(chips("de nero")) == list(chips("denero")) == ["Rob De Nero"]


def test_each_chip_takes_its_own_words_away(trained):
    assert chips("90s heist, no horror, under 100 minutes") == {
        "1990–1999": "heist, no horror, under 100 minutes",
        "Not: Horror": "90s heist, under 100 minutes",
        "At most 100 min": "90s heist, no horror",
        "“heist”": "90s, no horror, under 100 minutes",
    }


def test_only_a_plot_finds_what_the_member_has_seen(trained, alice):
    rate(user=alice, movie=Movie.objects.get(title="Again Tomorrow"), stars=4)
    assert titles("a man relives the same day", alice)[0] == "Again Tomorrow"
    assert "Again Tomorrow" not in titles("90s comedy", alice)
    set_age_limit(user=alice, age_limit=6)
    assert titles("a man relives the same day", alice) == []


def test_any_text_gets_an_answer(trained):
    pieces = (
        "like no under over 90 1990 90s hours , ( Heat The Vault from to không dưới 9999 ² ٣ 1h"
    )

    @given(st.text(max_size=40) | st.lists(st.sampled_from(pieces.split())).map(" ".join))
    def check(text):
        assert all(item.reasons for item in recommend(VISITOR, ask=text).items)

    check()


def test_the_pages_and_the_api(trained, alice, pages_as, api_as):
    club = clubs.create_club(user=alice, name="Us").club_id
    pages, api, ask = pages_as(alice), api_as(alice), {"ask": "Korean thriller under 2 hours"}
    for url in ["/api/v1/recommendations/", f"/api/v1/clubs/{club}/picks/"]:
        reply = api.get(url, ask).json()
        assert [row["movie"]["title"] for row in reply["results"]] == ["Fast Knife"]
        assert reply["results"][0]["reasons"][0]["text"] == "Fits South Korea, Thriller."
        assert len(reply["understood"]) == 3
        assert "5,000" in api.get(url, {"ask": "a" * 5001}).json()["ask"][0]
    for url in ["/for-you/", f"/clubs/{club}/"]:
        assert "Fast Knife" in pages.get(url, ask).text
        assert "Nothing fits" in pages.get(url, {"ask": "xqzzv"}).text
        assert "5,000 characters" in pages.get(url, {"ask": "a" * 5001}, follow=True).text
    assert "Quiet Rain" in pages.get("/search/", {"q": "Korean thriller"}).text


def test_filters_are_the_same_everywhere(trained, alice, pages_as):
    rate(user=alice, movie=Movie.objects.get(title="Quiet Rain"), stars=4)
    film = Movie.objects.get(title="Paris Chase")
    left = Movie.objects.get(title="Fast Knife")
    genre, client = film.features.get(kind="genre"), pages_as(alice)
    for url in ["/for-you/", "/films/", genre.get_absolute_url(), f"/films/{film.pk}/similar/"]:
        query = {"country": "south korea", "unseen": 1}
        page = client.get(url, query).text
        assert set(re.findall(r'data-film="(\d+)"', page)) == {str(left.pk)}, url
        assert "data-film=" not in client.get(url, query | {"fame": "lesser"}).text


def test_the_command_trains_first_if_it_must(catalogue, tmp_path):
    (path := tmp_path / "questions.csv").write_text('text\nzombies\n" "\nxqzzv\nKorean action\n')
    call_command("ask", path, top=1, stdout=(out := io.StringIO()))
    assert out.getvalue().split() == ["row,imdbId,rank", "1,tt0000011,1", "4,tt0000002,1"]


def test_a_failed_download_leaves_asking_on_words(trained, settings, work, monkeypatch):
    def refuse(name):
        raise OSError

    monkeypatch.setattr(encoder, "from_hub", refuse)
    settings.TEXT_ENCODER = ""
    encoding.keep_up()
    assert not Encoding.objects.exists()  # Nobody has asked for it.
    encoding.request_encoding()
    work()
    assert "could not be downloaded" in Encoding.objects.get().error
    assert titles("zombies")[0] == "Night Bites"


@pytest.mark.hub
@pytest.mark.skipif("CI" not in os.environ, reason="It downloads the encoder. Set CI=true.")
def test_the_encoder_finds_a_plot_by_its_meaning(catalogue, settings, tmp_path, work):
    settings.TEXT_ENCODER = ""
    (path := tmp_path / "questions.csv").write_text("text\ndetective\n")
    call_command("ask", path, stdout=io.StringIO())
    assert live_model().content.plots.shape == (12, 384)
    assert titles("an artist falls in love with the woman she portrays")[0] == "Painted Lady"

    before = dict(PlotVector.objects.values_list("pk", "digest"))
    Movie.objects.filter(title="Toy Town").update(plot="Dolls find their way home.")
    encoding.request_encoding()
    work()
    assert len(before.items() - set(PlotVector.objects.values_list("pk", "digest"))) == 1


@pytest.mark.parametrize(
    ("plot", "encoded"),
    [
        ("Heat is a 1995 film. It is a 1989 remake.", "a 1995 film. It is a 1989 remake."),
        ("Life Is Sweet (or Sweet) is a 1990 comedy.", "a 1990 comedy."),
        ("Dune 3 is an upcoming film.", "an upcoming film."),
        ("Neil is a thief in the heat of the city.", "Neil is a thief in the heat of the city."),
    ],
)
def test_a_plot_is_encoded_without_the_title_that_opens_it(plot, encoded):
    assert encoder.film_text(plot, ["Crime"]) == f"{encoded} crime"


def test_cosines_of_bytes_equal_the_plain_product():
    vectors = np.random.default_rng(0).normal(size=(700, 384)).astype("f")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    found = cosines(encoder.as_int8(vectors), vectors[:3])
    np.testing.assert_allclose(found, vectors @ vectors[:3].T, atol=0.005)


def test_a_film_that_fits_but_would_be_disliked_does_not_lead(catalogue, alice):
    crime = {"genre": ["Crime"]}
    flop = Facts("Heist Heist", 2000, votes=9_000_000, outside_rating=2.5, features=crime)
    add_movies(films=[flop])
    train_now(may_tune=False)
    for title in ["Toy Town", "Painted Lady", "Quiet Rain"]:
        rate(user=alice, movie=Movie.objects.get(title=title), stars=4)
    found = titles("heist", alice)
    assert titles("heist").index("Heist Heist") < found.index("Heist Heist") == len(found) - 1
