import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from filtering.queries import recommend
from movierec.core.jobs.services import revive_silent_jobs
from movierec.imports import pending, running, services
from movierec.imports.formats.entries import Activity, ImportEntry
from movierec.imports.models import Import, Upload
from movierec.movies.models import Movie
from movierec.ratings.precedence import Score
from movierec.ratings.services import rate
from movierec.users.services import delete_account
from tests.factories import make_movie
from tests.imports.files import (
    IMDB,
    LETTERBOXD,
    RATINGS,
    SHEET,
    history_of,
    run_import,
    stars_of,
    trakt,
    undo,
    zipped,
)


def sheet(count):
    return SHEET + "".join(f"Film {n},2000,4.5,\n" for n in range(count))


def start(user, content):
    return services.start_import(user=user, file=io.BytesIO(content.encode()), name="films.csv")


def outcomes(job):
    return dict(job.rows.values_list("title", "outcome"))


def test_a_whole_history_comes_in_and_its_reviews_stay_private(alice):
    alien = make_movie()
    job = run_import(alice, zipped(LETTERBOXD))
    assert outcomes(job) == {"Alien": "matched"} | dict.fromkeys(
        ["Aftersun", "Heat", "Ran"], "added"
    )
    assert job.totals == {"ratings": 2, "viewings": 1, "reviews": 1, "seen": 1, "watchlist": 1}
    assert stars_of(alice) == {"Alien": 4.5, "Aftersun": 5}
    assert [str(viewing) for viewing in alien.viewings.all()] == ["2021-03-03"]
    assert set(alice.marks.values_list("movie__title", "kind")) == {
        ("Heat", "seen"),
        ("Ran", "watchlist"),
    }
    assert [(c.text, c.private) for c in alien.comments.all()] == [("Cats & dogs", True)]
    assert Movie.objects.get(pk=alien.pk).uncounted_ratings == 1
    assert not Upload.objects.exists()


def test_the_same_file_twice_changes_nothing_even_if_the_catalogue_has_grown(alice):
    run_import(alice, zipped(LETTERBOXD))
    make_movie("Aftersun", 2022)
    before = history_of(alice), Movie.objects.count(), alice.ratings.count()
    again = run_import(alice, zipped(LETTERBOXD))
    assert (history_of(alice), Movie.objects.count(), alice.ratings.count()) == before
    assert not any(row.saved for row in again.rows.all())


@pytest.mark.parametrize("date", ["2020-01-01", str(timezone.now().date()), "2999-01-01", ""])
def test_a_rating_made_here_outlives_older_and_undated_ones(alice, date):
    rate(user=alice, movie=make_movie(), stars=5)
    job = run_import(alice, f"{SHEET}Alien,1979,1.5,{date}")
    assert (stars_of(alice), job.rows.get().note) == ({"Alien": 5}, "kept")


@pytest.mark.parametrize("step", [1, -1])
def test_the_newer_of_two_imports_wins_in_either_order(alice, step):
    for row in ["Alien,1979,1.5,2019-01-01", "Alien,1979,3.5,2021-01-01"][::step]:
        run_import(alice, SHEET + row)
    assert stars_of(alice) == {"Alien": 3.5}


@pytest.mark.parametrize(
    "types",
    [
        ["Movie", "TV Movie", "TV Episode", "TV Mini Series", "Video Game"],
        ["movie", "tvMovie", "tvEpisode", "tvMiniSeries", "videoGame"],
        ["Film", "Film TV", "Episodio TV", "Mini serie TV", "Videogioco"],
        ["Film", "Fernsehfilm", "Fernsehepisode", "Miniserie", "Videospiel"],
        ["Film", "Téléfilm", "Épisode télévisé", "Mini-série télévisée", "Jeu vidéo"],
        ["Película", "Película de TV", "Episodio de TV", "Miniserie de TV", "Videojuego"],
        ["फ़िल्म", "टीवी फ़िल्म", "टीवी एपिसोड", "टीवी मिनी सीरीज़", "वीडियो गेम"],
    ],
    ids=range(7),
)
def test_imdb_in_any_language_skips_television_unless_its_id_is_in_the_catalogue(alice, types):
    make_movie("Heat", 1995)
    make_movie("It", 1990, imdb_id=4)
    titles = [("Ran", 1985), ("Duel", 1971), ("Heat", 1995), ("It", 1990), ("Doom", 1993)]
    rows = [f"tt{n + 1},8,,{t},{t},,{types[n]},7,{year}\n" for n, (t, year) in enumerate(titles)]
    job = run_import(alice, IMDB + "".join(rows))
    assert stars_of(alice).keys() == {"Ran", "Duel", "It"}
    assert set(job.rows.filter(outcome="skipped").values_list("title", "note")) == {
        ("Heat", "not_a_film"),
        ("Doom", "not_a_film"),
    }


def test_in_an_unknown_language_rare_types_are_asked_about(alice):
    rows = ["tt1,8,,Ran,,,映画,7,1985", "tt2,8,,Duel,,,映画,7,1971", "tt3,8,,Lost,,,ドラマ,7,2004"]
    job = run_import(alice, IMDB + "\n".join(rows))
    assert outcomes(job) == {"Ran": "added", "Duel": "added", "Lost": "ambiguous"}


def test_a_trakt_show_is_not_matched_by_its_title_or_tmdb_id(alice):
    make_movie("Fargo", 1996, tmdb_id=275)
    show = {"title": "Fargo", "year": 1996, "ids": {"tmdb": 275}}
    job = run_import(alice, trakt({"type": "show", "rating": 9, "show": show}))
    assert (outcomes(job), stars_of(alice)) == ({"Fargo": "skipped"}, {})


def test_an_added_film_reads_naturally(alice):
    run_import(
        alice, SHEET + '"Prestige, The (2006)",,4.5,\nSeven (a.k.a. Se7en),1995,4,\nUs (Nous),,3,'
    )
    assert set(map(str, Movie.objects.all())) == {
        "The Prestige (2006)",
        "Seven (1995)",
        "Us (Nous)",
    }


def test_members_share_a_film_that_others_cannot_see_and_that_no_upload_changes(alice, bob):
    run_import(alice, RATINGS + "2024-01-02,Aftersun,2022,u,5")
    assert not Movie.objects.visible_to(bob).exists()
    run_import(bob, "Title,Year,Rating,IMDb id\nAFTERSUN!,2022,4.5,tt19770238")
    film = Movie.objects.visible_to(bob).get()
    assert (film.title, film.imdb_id, film.listed, film.uncounted_ratings) == (
        "Aftersun",
        None,
        False,
        2,
    )


@pytest.mark.parametrize(
    "lie",
    ["Rubbish,Aftersun,,Movie,7,2022", "Aftersun 💩,,,Movie,7,2022", "Aftersun,,,Movie,7,1950"],
)
def test_one_members_upload_cannot_mislabel_a_film_for_another(alice, bob, lie):
    run_import(alice, f"{IMDB}tt19770238,1,,{lie}")
    run_import(bob, f"{IMDB}tt19770238,8,,Aftersun,,,Movie,7,2022")
    assert str(Movie.objects.visible_to(bob).get()) == "Aftersun (2022)"


def test_closing_an_account_deletes_the_films_that_only_it_brought(alice, bob, work):
    run_import(alice, sheet(2))
    run_import(bob, sheet(1))
    delete_account(user=alice)
    work()
    assert [film.title for film in Movie.objects.all()] == ["Film 0"]


def test_the_members_list_is_fresh_afterwards(trained_site, alice, work):
    start(
        alice,
        SHEET + "".join(f"{film.title},{film.year},4.5,\n" for film in trained_site.western[:5]),
    )
    work()
    picks = recommend(alice, limit=3)
    assert picks.personal
    assert {item.movie for item in picks.items} <= set(trained_site.western[5:])


def test_no_query_per_row(alice, bob):
    for n in range(0, 30, 2):
        make_movie(f"Film {n}", 2000)
    counts = []
    for user, size in [(alice, 4), (bob, 40)]:
        with CaptureQueriesContext(connection) as queries:
            run_import(user, sheet(size))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_import_that_died_blocks_nothing_and_carries_on(alice, work, monkeypatch):
    monkeypatch.setattr(pending, "BATCH", 2)
    job = start(alice, sheet(5))

    def die(stage, share):
        if share > 0.3:
            raise OperationalError

    with pytest.raises(OperationalError):
        services.perform_import(pk=job.pk, echo=die)
    assert alice.ratings.count() == 2
    assert run_import(alice, SHEET + "Ran,1985,4.5,").status == "done"
    Import.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    revive_silent_jobs()
    work()
    assert (alice.ratings.count(), job.rows.count(), Upload.objects.count()) == (6, 5, 0)


def test_a_task_delivered_twice_is_done_once(alice):
    job = start(alice, sheet(2))
    services.perform_import(pk=job.pk, echo=lambda *_: services.perform_import(pk=job.pk))
    job.refresh_from_db()
    assert (job.status, job.attempts, job.rows.count()) == ("done", 1, 2)


def test_cancelling_stops_at_the_next_batch(alice, monkeypatch):
    monkeypatch.setattr(pending, "BATCH", 2)
    job = start(alice, sheet(6))
    monkeypatch.setattr(running, "BATCHES_A_TURN", 1)
    for _turn in ["read", "save"]:
        services.perform_import(pk=job.pk)
    services.cancel_import(job=job)
    services.perform_import(pk=job.pk)
    assert not job.pending.exists()
    assert (job.status, alice.ratings.count(), Upload.objects.count()) == ("cancelled", 2, 0)


def test_an_upload_waits_a_week_for_its_answer(alice):
    job = run_import(alice, SHEET + "Ran,1985,4,")
    services.drop_spent_uploads()
    assert (job.status, Upload.objects.count()) == ("asking", 1)
    Import.objects.update(created_at=timezone.now() - timedelta(days=8))
    services.drop_spent_uploads()
    assert (Import.objects.get().status, Upload.objects.count()) == ("cancelled", 0)


def test_uploads_a_day_are_limited(alice, monkeypatch):
    monkeypatch.setattr(services, "MOST_A_DAY", 1)
    start(alice, sheet(1))
    with pytest.raises(ValidationError, match="tomorrow"):
        start(alice, sheet(1))


def test_a_large_import_and_its_undo_let_a_small_one_go_first(alice, bob, work, monkeypatch):
    monkeypatch.setattr(pending, "BATCH", 2)
    monkeypatch.setattr(running, "BATCHES_A_TURN", 2)
    take_turn, turns = running.take_turn, []

    def noted(job, report):
        turns.append(job.user)
        return take_turn(job, report)

    monkeypatch.setattr(running, "take_turn", noted)
    large, small = start(alice, sheet(11)), start(bob, sheet(1))
    work()
    assert (turns, alice.ratings.count()) == ([alice, bob, alice, alice, alice], 11)
    turns.clear()
    for job in [large, small]:
        services.undo_import(job=job)
    work()
    assert (turns, Movie.objects.count()) == ([alice, bob, alice, alice], 0)


def test_entries_from_a_media_server_get_a_report_and_an_undo(alice, pages_as, work):
    alien = make_movie(tmdb_id=348)
    activity = Activity(Score(9), {"2024-03-14": False})
    entry = ImportEntry("", 1, "Alien", tmdb_id=348, activity=activity)
    job = services.import_entries(
        user=alice, source="jellyfin", name="Living room", entries=[entry]
    )
    work()
    assert (stars_of(alice), alice.viewings.get().movie) == ({"Alien": 4.5}, alien)
    assert "Jellyfin" in pages_as(alice).get(job.get_absolute_url()).text
    undo(job)
    assert not any(history_of(alice).values())


def test_a_film_that_two_members_bring_from_a_public_service_is_listed(alice, bob):
    for user in [alice, bob]:
        run_import(user, RATINGS + "2024-01-02,Aftersun,2022,u,5")
        run_import(user, SHEET + "Our Wedding,2022,4.5,")
    assert [film.title for film in Movie.objects.listed()] == ["Aftersun"]
