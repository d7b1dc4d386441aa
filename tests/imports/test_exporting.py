import io
import json
import zipfile
from datetime import UTC, date, datetime

from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from movierec.clubs.models import Club, Membership
from movierec.comments.models import Comment
from movierec.imports import exporting
from movierec.media.libraries.models import Server
from movierec.movies.models import Feature, Movie
from movierec.movies.titles import title_key
from movierec.ratings.bulk import write_scores
from movierec.ratings.models import MarkKind
from movierec.ratings.precedence import Score
from movierec.ratings.services import mark_rewatches
from movierec.social.friends.models import Block, Findable, Follow
from movierec.users.tokens import create_token
from tests.factories import make_member, make_movie
from tests.imports.files import (
    DIARY,
    IMDB,
    LETTERBOXD,
    SHEET,
    history_of,
    lists_of,
    run_import,
    undo,
    zipped,
)

AWKWARD = ["=1+1", "-30-", "@Home", "'=x", "'71", "Prestige, The", "Us (2019)", 'A "B"; C', "N/A"]
titles = st.sampled_from(AWKWARD) | st.text("abé字'=+,\"", min_size=1, max_size=6)
moments = st.datetimes(
    datetime.fromisoformat("1999-01-01"),
    datetime.fromisoformat("2024-01-01"),
    timezones=st.just(UTC),
)
half_stars = st.integers(1, 10)
scores = st.one_of(
    half_stars.map(Score),
    st.builds(Score, half_stars, st.integers(1, 1_700_000_000), st.just(False)),
    st.builds(
        Score, half_stars, st.integers(1, 19_000).map(lambda day: day * 86_400), st.just(True)
    ),
)
texts = st.text(st.characters(exclude_characters="\0", codec="utf-8"), min_size=1).filter(str.strip)
films = st.fixed_dictionaries(
    {
        "title": titles,
        "year": st.none() | st.integers(1900, 2030),
        "has_id": st.booleans(),
        "on_both_sites": st.booleans(),
        "score": st.none() | scores,
        "diary": st.dictionaries(
            st.dates(date(1950, 1, 1), date(2024, 1, 1)), st.booleans(), max_size=2
        ),
        "tags": st.sets(st.sampled_from(["=1", "'a", "phim việt", 'a "b"; c']), max_size=2),
        "list_note": st.none() | st.just("") | texts,
        "position": st.integers(1, 3),
        "marks": st.dictionaries(st.sampled_from(MarkKind.values), moments),
        "comments": st.lists(st.tuples(texts, st.booleans(), moments), max_size=2, unique=True),
    }
)


def add_film(number, film):
    return make_movie(film["title"], film["year"], imdb_id=number if film["has_id"] else None)


@given(st.lists(films, min_size=1, max_size=4, unique_by=lambda film: title_key(film["title"])))
def test_export_then_import_on_another_site_gives_the_same_data(alice, bob, history):
    with transaction.atomic():
        make_movie("Elsewhere", genres=["Horror"])
        with transaction.atomic():
            alice.muted.create(feature=Feature.objects.get(name="Horror"))
            own = alice.lists.create(name="=Best", description=" Two\nlines", ordered=True)
            alice.lists.create(name="=Best", created_at=own.created_at)
            for number, film in enumerate(history, 1):
                movie = add_film(number, film)
                write_scores(user=alice, scores={movie.pk: film["score"]})
                for day, rewatch in film["diary"].items():
                    viewing = alice.viewings.create(movie=movie, date=day, rewatch=rewatch)
                    for name in film["tags"]:
                        viewing.tags.create(name=name)
                if film["list_note"] is not None:
                    own.entries.create(
                        movie=movie, position=film["position"], note=film["list_note"]
                    )
                mark_rewatches(user=alice, movie_ids=[movie.pk])
                for kind, made in film["marks"].items():
                    alice.marks.create(movie=movie, kind=kind, created_at=made)
                for text, spoiler, made in film["comments"]:
                    alice.comments.create(movie=movie, text=text, spoiler=spoiler, created_at=made)
            expected = history_of(alice)
            archive, table = exporting.archive(alice), exporting.letterboxd_csv(alice)
            transaction.set_rollback(True)
        for number, film in enumerate(history, 1):
            if film["on_both_sites"]:
                add_film(number, film)
        run_import(alice, archive)
        assert history_of(alice) == expected
        run_import(alice, table)
        assert history_of(alice) == expected
        run_import(bob, table)
        assert exporting.letterboxd_csv(bob) == table
        transaction.set_rollback(True)


def test_the_letterboxd_csv(alice):
    make_movie(imdb_id=78748, tmdb_id=348)
    run_import(alice, zipped(LETTERBOXD))
    run_import(alice, DIARY + '2021-03-04,Alien,1979,d1,,,"With Mum, =1",2021-03-03')
    run_import(alice, SHEET + "=SUM(A1),,0.5,\n'71,2014,3,")
    assert exporting.letterboxd_csv(alice).splitlines() == [
        "imdbID,tmdbID,Title,Year,Rating,WatchedDate,Rewatch,Tags",
        ",,'71,2014,3,,,",
        ",,'=SUM(A1),,0.5,,,",
        ",,Aftersun,2022,5,,,",
        'tt0078748,348,Alien,1979,4.5,2021-03-03,true,"\'=1, with mum"',
        ",,Heat,1995,,,,",
    ]


def test_a_csv_of_the_first_release_adds_no_viewing_for_the_day_of_a_rating(alice):
    run_import(alice, zipped(LETTERBOXD))
    before = history_of(alice)
    old = "imdbID,tmdbID,Title,Year,Rating,WatchedDate\n"
    old += ",,Aftersun,2022,5,2024-01-02\n,,Alien,1979,4.5,2021-03-03\n,,Heat,1995,,\n"
    job = run_import(alice, old)
    assert (history_of(alice), job.totals) == (before, {})


def test_an_unlisted_film_leaves_with_the_members_own_ids(alice, bob):
    run_import(alice, IMDB + "tt0000666,8,,Aftersun,,,Movie,7,2022")
    run_import(bob, SHEET + "Aftersun,2022,4.5,")
    assert Movie.objects.count() == 1
    assert "tt0000666" in exporting.letterboxd_csv(alice)
    assert "666" not in exporting.letterboxd_csv(bob)


def test_the_archive_has_all_of_the_member_and_nothing_of_others(alice, bob, monkeypatch):
    monkeypatch.setattr(exporting, "LETTERBOXD_BYTES", 100)
    run_import(alice, zipped(LETTERBOXD))
    Comment.objects.create(user=bob, movie=Movie.objects.get(title="Alien"), text="Bob’s words")
    Membership.objects.create(user=alice, club=Club.objects.create(name="Tuesdays"))
    archive = zipfile.ZipFile(io.BytesIO(exporting.archive(alice)))
    text = archive.read("movierec.json").decode()
    document = json.loads(text)
    assert (document["profile"]["username"], document["clubs"][0]["name"]) == ("alice", "Tuesdays")
    assert "Cats & dogs" in text and "Bob" not in text and alice.password not in text
    parts = [archive.read(name) for name in archive.namelist() if name.endswith(".csv")]
    assert len(parts) > 1 and max(map(len, parts)) <= 100
    rows = [row for part in parts for row in part.decode().splitlines()[1:]]
    assert rows == exporting.letterboxd_csv(alice).splitlines()[1:]


def sociable(alice, bob):
    """Give Alice a shared list, a club vote, two follows, a block, a sent film and a report."""
    ran, heat = make_movie("Ran", 1985), make_movie("Heat", 1995)
    alice.ratings_public = True
    alice.save()
    Findable.objects.create(user=alice)
    alice.lists.create(name="Best", visibility="everyone").entries.create(movie=heat, position=1)
    club = Club.objects.create(name="Tuesdays")
    club.shortlist.create(movie=ran).voters.add(club.memberships.create(user=alice))
    club.shortlist.create(movie=heat).voters.add(club.memberships.create(user=bob))
    Follow.objects.create(follower=alice, followed=bob, approved=True)
    Follow.objects.create(follower=bob, followed=alice, approved=True)
    Block.objects.create(blocker=alice, blocked=make_member("mallory"))
    alice.sent_films.create(recipient=bob, movie=ran, text="For you")
    bob.sent_films.create(recipient=alice, movie=heat, text="Bob’s line")
    comment = bob.comments.create(movie=heat, text="Bob’s words")
    alice.reports.create(comment=comment, reason="spam", text=comment.text, note="An advert")
    return club


def test_the_archive_holds_what_the_member_did_with_others_and_no_secret(alice, bob):
    invitation = sociable(alice, bob).invitations.create()
    create_token(user=alice, name="Phone")
    server = Server.objects.create(kind="plex", name="Den", token="the server’s token")
    alice.media_accounts.create(server=server, name="al", token="her own token")
    text = zipfile.ZipFile(io.BytesIO(exporting.archive(alice))).read("movierec.json").decode()
    document = json.loads(text)
    assert [vote["title"] for vote in document["clubs"][0]["votes"]] == ["Ran"]
    people = [document[part][0]["username"] for part in ["following", "followers", "blocked"]]
    assert people == ["bob", "bob", "mallory"]
    [sent], [report] = document["sent_films"], document["reports"]
    assert (sent["to"], sent["title"], sent["text"]) == ("bob", "Ran", "For you")
    assert (report["title"], report["reason"], report["note"]) == ("Heat", "spam", "An advert")
    assert document["profile"]["findable"] and document["lists"][0]["visibility"] == "everyone"
    assert document["media_accounts"][0]["on"] == "Den"
    for secret in ["Bob’s", " token", alice.password, alice.tokens.get().digest, invitation.key]:
        assert secret not in text


def test_an_archive_gives_nobody_access_and_says_what_it_left(alice, bob, client):
    club, carol = sociable(alice, bob), make_member("carol")
    job = run_import(carol, exporting.archive(alice))
    assert lists_of(carol) == {"Best": ["Heat"], "My votes in Tuesdays": ["Ran"]}
    assert {each.visibility for each in carol.lists.all()} == {"private"}
    carol.refresh_from_db()
    assert not carol.ratings_public and not hasattr(carol, "findable")
    assert (Follow.objects.count(), Block.objects.count(), club.memberships.count()) == (2, 1, 2)
    assert not carol.sent_films.exists() and not carol.reports.exists()
    client.force_login(carol)
    page = client.get(job.get_absolute_url()).text
    assert "Whom you followed: bob" in page and "Whom you blocked: mallory" in page
    undo(job)
    assert lists_of(carol) == {}


def test_a_members_own_archive_changes_nothing_even_after_renaming_a_list(alice, bob):
    sociable(alice, bob)
    archive = exporting.archive(alice)
    alice.lists.update(name="Better")
    job = run_import(alice, archive)
    assert (job.totals, lists_of(alice)) == ({}, {"Better": ["Heat"]})
    undo(job)
    assert lists_of(alice) == {"Better": ["Heat"]}


def test_an_archive_of_version_1_opens(alice):
    film = {"title": "Ran", "year": 1985, "rating": 4, "diary": [{"date": "2021-03-03"}]}
    document = {"format": "movierec archive 1", "clubs": [{"name": "Tuesdays"}], "films": [film]}
    job = run_import(alice, zipped({"movierec.json": json.dumps(document)}))
    assert job.totals == {"ratings": 1, "viewings": 1}
