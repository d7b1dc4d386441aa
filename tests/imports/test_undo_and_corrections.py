import json
from datetime import date, timedelta
from itertools import permutations

import pytest
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.utils import timezone

from movierec.catalogue.curation.merging import merge_movies
from movierec.comments.models import Comment
from movierec.comments.services import edit_comment, publish_comment, write_comment
from movierec.core.jobs.services import revive_silent_jobs
from movierec.imports import services
from movierec.imports.corrections import settle_row
from movierec.imports.models import Import, ImportRow
from movierec.imports.queries import with_candidates
from movierec.movies.models import Movie
from movierec.operations import tables
from movierec.ratings.services import clear_rating, log_viewing, rate, remove_viewing, set_mark
from tests.factories import make_movie
from tests.imports.files import (
    DIARY,
    LETTERBOXD,
    LIST,
    RATINGS,
    SHEET,
    at,
    history_of,
    run_import,
    stars_of,
    undo,
    zipped,
)


def test_undo_leaves_the_history_and_the_catalogue_as_they_were(alice, bob):
    make_movie()
    run_import(alice, SHEET + "Alien,1979,1.5,2001-01-01")
    run_import(bob, SHEET + "Our Wedding,2022,1.5,")
    before = history_of(alice), list(Movie.objects.order_by("pk").values("title", "rating_count"))
    job = run_import(alice, zipped(LETTERBOXD))
    undo(job)
    assert job.status == "undone"
    assert (
        history_of(alice),
        list(Movie.objects.order_by("pk").values("title", "rating_count")),
    ) == before
    assert Movie.objects.visible_to(alice).count() == 1


@pytest.mark.parametrize("change", [publish_comment, lambda **kw: edit_comment(text="Mine", **kw)])
def test_undo_spares_what_the_member_changed_since(alice, change):
    job = run_import(alice, zipped(LETTERBOXD))
    films = {film.title: film for film in Movie.objects.all()}
    rate(user=alice, movie=films["Aftersun"], stars=5)
    for on in [False, True]:
        set_mark(user=alice, movie=films["Ran"], kind="watchlist", on=on)
    change(user=alice, comment=alice.comments.get())
    run_import(alice, zipped(LETTERBOXD)).delete()
    undo(job)
    assert stars_of(alice) == {"Aftersun": 5}
    assert (alice.marks.get().movie, alice.comments.count()) == (films["Ran"], 1)
    assert {film.title for film in Movie.objects.visible_to(alice)} == {"Aftersun", "Ran", "Alien"}


def test_undo_does_not_bring_back_a_cleared_rating(alice):
    alien = make_movie()
    run_import(alice, SHEET + "Alien,1979,1.5,2001-01-01")
    job = run_import(alice, SHEET + "Alien,1979,2.5,2002-01-01")
    clear_rating(user=alice, movie=alien)
    undo(job)
    assert stars_of(alice) == {}


@pytest.mark.parametrize("order", list(permutations([2, 1, 3])))
def test_imports_can_be_undone_in_any_order(alice, order):
    jobs = {n: run_import(alice, f"{SHEET}Alien,1979,{n}.5,200{n}-01-01") for n in [2, 1, 3]}
    for n in order:
        undo(jobs.pop(n))
        assert stars_of(alice) == ({"Alien": max(jobs) + 0.5} if jobs else {})
    assert not Movie.objects.exists()


def test_what_another_import_has_too_stays_until_that_is_undone(alice):
    nothing = history_of(alice)
    first, second = (run_import(alice, zipped(LETTERBOXD)) for _ in range(2))
    everything = history_of(alice)
    undo(first)
    assert history_of(alice) == everything
    undo(second)
    assert history_of(alice) == nothing


def test_undo_follows_a_merged_film(alice):
    nothing = history_of(alice)
    job = run_import(alice, zipped(LETTERBOXD))
    merge_movies(duplicate=Movie.objects.get(title="Alien"), into=make_movie("Obcy"))
    undo(job)
    assert history_of(alice) == nothing


def test_an_ambiguous_row_is_saved_once_settled_and_remembered(alice):
    one, other = make_movie("Emma", 1996), make_movie("Emma", 1996)
    content = SHEET + "Emma,1996,3.5,"
    row = run_import(alice, content).rows.get()
    assert (row.outcome, row.candidates, stars_of(alice)) == ("ambiguous", [one.pk, other.pk], {})
    settle_row(row=row, choice="film", movie_id=other.pk)
    assert run_import(alice, content).rows.get().movie == alice.ratings.get().movie == other


def test_a_correction_moves_everything_whichever_import_wrote_it(alice):
    wrong, right = make_movie(), make_movie("Aliens", 1986)
    run_import(alice, zipped(LETTERBOXD))
    row = run_import(alice, zipped(LETTERBOXD)).rows.get(movie=wrong)
    settle_row(row=row, choice="film", movie_id=right.pk)
    for film, count in [(wrong, 0), (right, 1)]:
        assert {film.ratings.count(), film.viewings.count(), film.comments.count()} == {count}


def test_a_row_can_be_added_instead_or_left_out_for_good(alice):
    listed, content = make_movie(), SHEET + "Alien,1980,3.5,"
    row = run_import(alice, content).rows.get()
    settle_row(row=row, choice="add")
    assert (str(alice.ratings.get().movie), row.outcome) == ("Alien (1980)", "added")
    settle_row(row=row, choice="skip")
    assert run_import(alice, content).rows.get().note == "left_out"
    assert (stars_of(alice), Movie.objects.get()) == ({}, listed)


def test_two_films_of_one_name_and_year_both_keep_their_rating(alice):
    content = RATINGS + "2020-01-01,Swan Song,2021,a,2\n2020-01-02,Swan Song,2021,b,4"
    known = make_movie("Swan Song", 2021)
    one, other = run_import(alice, content).rows.order_by("pk")
    assert (one.note, other.note, stars_of(alice)) == ("namesake", "namesake", {})
    settle_row(row=one, choice="add")
    settle_row(row=other, choice="film", movie_id=known.pk)
    assert known.ratings.get().stars == 4
    run_import(alice, content)
    assert sorted(rating.stars for rating in alice.ratings.all()) == [2, 4]


def test_a_row_cannot_go_to_a_film_that_only_another_member_sees(alice, bob):
    hidden = run_import(bob, SHEET + "Home Video,2020,4.5,").rows.get().movie
    good, bad = run_import(alice, SHEET + "Ran,1985,4.5,\nHeat,1995,x,").rows.order_by("line")
    with pytest.raises(ValidationError, match="Choose a film"):
        settle_row(row=good, choice="film", movie_id=hidden.pk)
    with pytest.raises(ValidationError, match="nothing to import"):
        settle_row(row=bad, choice="add")


def test_an_import_can_be_undone_after_its_rows_are_restored_from_a_backup(alice):
    job = run_import(alice, zipped(LETTERBOXD))
    [rows] = tables.read(ImportRow)
    job.rows.all().delete()
    tables.write(ImportRow, tables.field_names(ImportRow), json.loads(tables.as_json(rows)))
    undo(job)
    assert not any(history_of(alice).values())


@pytest.mark.parametrize("step", [1, -1])
def test_undo_after_a_merge_gives_back_what_was_entered_by_hand(alice, step):
    film = make_movie()
    rate(user=alice, movie=film, stars=2, time=at("2019-01-01"))
    log_viewing(user=alice, movie=film, date=date(2021, 3, 3))
    set_mark(user=alice, movie=film, kind="seen", on=True)
    before = {name: {row[2:4] for row in rows} for name, rows in history_of(alice).items()}
    job = run_import(alice, DIARY + "2021-03-04,Obcy,1979,d,4,,,2021-03-03")
    run_import(alice, LIST + "2021-03-04,Obcy,1979,u", "watched.csv")
    duplicate, into = [job.rows.get().movie, film][::step]
    merge_movies(duplicate=duplicate, into=into)
    assert [rating.stars for rating in alice.ratings.all()] == [4]
    for each in alice.imports.all():
        undo(each)
    after = {name: {row[2:4] for row in rows} for name, rows in history_of(alice).items()}
    assert (after["ratings"], after["diary"]) == (before["ratings"], before["diary"])
    assert alice.marks.get().kind == "seen"


def test_undo_spares_a_viewing_that_was_removed_and_logged_again(alice):
    job = run_import(alice, zipped(LETTERBOXD))
    viewing = {"user": alice, "movie": alice.viewings.get().movie, "date": date(2021, 3, 3)}
    remove_viewing(**viewing)
    log_viewing(**viewing)
    undo(job)
    assert alice.viewings.count() == 1


@pytest.mark.parametrize("text", ["Cats & dogs", "Edited"])
def test_a_published_review_moves_with_its_row_and_its_replies(alice, bob, text):
    wrong, *others = make_movie(), make_movie("Aliens", 1986), make_movie("Alien 3", 1992)
    row = run_import(alice, zipped(LETTERBOXD)).rows.get(movie=wrong)
    review = alice.comments.get()
    publish_comment(user=alice, comment=review)
    edit_comment(user=alice, comment=review, text=text)
    write_comment(user=bob, movie=wrong, text="Agreed", parent=review.pk)
    for right in others:
        settle_row(row=row, choice="film", movie_id=right.pk)
        assert list(Comment.objects.order_by("pk").values_list("movie", "text", "private")) == [
            (right.pk, text, False),
            (right.pk, "Agreed", False),
        ]


def test_totals_count_only_what_was_saved(alice):
    emma, _ = make_movie("Emma", 1996), make_movie("Emma", 1996)
    rate(user=alice, movie=make_movie(), stars=5)
    job = run_import(alice, SHEET + "Emma,1996,3.5,\nAlien,1979,1,\nRan,1985,4,\nUp,2009,x,")
    assert job.totals == {"ratings": 1}
    for title, choice, total in [("Emma", "film", 2), ("Ran", "skip", 1)]:
        settle_row(row=job.rows.get(title=title), choice=choice, movie_id=emma.pk)
        job.refresh_from_db()
        assert job.totals == {"ratings": total} == {"ratings": alice.ratings.count() - 1}


def test_one_button_takes_a_corrected_sheets_ratings(alice, pages_as, work):
    first = run_import(alice, SHEET + "Alien,1979,1.5,2020-01-01\nRan,1985,4,")
    job = run_import(alice, SHEET + "Alien,1979,4.5,\nRan,1985,4,")
    client, url = pages_as(alice), f"/import/{job.pk}/overwrite/"
    assert url in client.get(job.get_absolute_url()).text
    for _press in range(2):
        client.post(url)
    work()
    job.refresh_from_db()
    assert (stars_of(alice), job.totals) == ({"Alien": 4.5, "Ran": 4}, {"ratings": 1})
    assert url not in client.get(job.get_absolute_url()).text
    undo(job)
    assert stars_of(alice) == {"Alien": 1.5, "Ran": 4}
    undo(first)
    assert stars_of(alice) == {}


def test_an_undo_has_attempts_of_its_own(alice, work):
    job = run_import(alice, SHEET + "Ran,1985,4.5,")
    Import.objects.update(attempts=3)
    services.undo_import(job=job)

    def die(stage, share):
        raise OperationalError

    with pytest.raises(OperationalError):
        services.perform_import(pk=job.pk, echo=die)
    Import.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    revive_silent_jobs()
    work()
    assert (Import.objects.get().status, stars_of(alice)) == ("undone", {})


def test_namesakes_are_shown_with_what_tells_them_apart(alice, pages_as):
    make_movie("Emma", 1996, directors=["Ann Able"])
    make_movie("Emma", 1996, imdb_id=118308)
    job = run_import(alice, SHEET + "Emma,1996,3.5,")
    page = pages_as(alice).get(job.get_absolute_url()).text
    assert "Directed by Ann Able" in page and "tt0118308" in page


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_later_viewing_takes_a_film_off_the_watchlist_until_it_is_undone(alice, order):
    listed = LIST + "2021-01-01,Ran,1985,u\n2021-01-01,Up,2009,v"
    diary = DIARY + ",Ran,1985,d,,,,2021-01-01\n,Up,2009,e,,,,2020-12-31"
    jobs = dict(enumerate(run_import(alice, c, "watchlist.csv") for c in [listed, diary, diary]))
    for number in order:
        wanted = set(alice.marks.filter(kind="watchlist").values_list("movie__title", flat=True))
        assert wanted == (set() if 0 not in jobs else {"Up"} if len(jobs) > 1 else {"Up", "Ran"})
        undo(jobs.pop(number))
    assert not alice.marks.exists()


def test_a_row_offers_no_film_over_the_members_age_limit(alice):
    films = [make_movie("Alien", 1979, imdb_id=number, minimum_age=17) for number in (1, 2)]
    alice.age_limit = 7
    alice.save()
    row = run_import(alice, SHEET + "Alien,1979,4.5,").rows.get()
    assert with_candidates(alice, [row])[0].movies == []
    alice.age_limit = None
    assert with_candidates(alice, [row])[0].movies == films
