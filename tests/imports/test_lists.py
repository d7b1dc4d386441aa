"""Lists, likes and tags: reading them, uploading them again, correcting and undoing."""

import json
from datetime import date

import pytest

from movierec.catalogue.curation.merging import merge_movies
from movierec.imports import lists as imported_lists
from movierec.imports import pending
from movierec.imports.corrections import settle_row
from movierec.lists import services as lists
from movierec.movies.models import Movie
from movierec.ratings import services as ratings
from tests.factories import make_movie
from tests.imports.files import (
    DIARY,
    LETTERBOXD,
    LIST,
    RATINGS,
    REVIEWS,
    history_of,
    letterboxd_list,
    lists_of,
    read,
    reading_of,
    run_import,
    stars_of,
    tags_of,
    trakt,
    trakt_film,
    undo,
    zipped,
)

BEST = letterboxd_list("Best", "Jaws,1975,u5,<b>Big</b> fish", "Alien,1979,u1,", "Ran,1985,u4,")
TAGGED = DIARY + '2021-03-04,Alien,1979,d1,3,Yes,"Cinema, with mum",2021-03-03\n'
WHOLE = LETTERBOXD | {
    "diary.csv": TAGGED,
    "likes/films.csv": LIST + "2022-02-02,Alien,1979,u1\n",
    "lists/best.csv": BEST,
    "lists/empty.csv": letterboxd_list("Empty"),
}
NEW_PARTS = {"liked": 1, "tagged": 1, "lists": 2, "list_entries": 3}


def film(title):
    return Movie.objects.get(title=title)


def test_a_letterboxd_zip_brings_lists_likes_and_tags(alice, monkeypatch):
    monkeypatch.setattr(pending, "BATCH", 2)
    job = run_import(alice, zipped(WHOLE))
    assert lists_of(alice) == {"Best": ["Jaws", "Alien", "Ran"], "Empty": []}
    best = alice.lists.get(name="Best")
    assert (best.visibility, best.created_at.year) == ("private", 2020)
    assert best.entries.first().note == "Big fish"
    assert tags_of(alice) == {("Alien", "cinema"), ("Alien", "with mum")}
    assert alice.marks.get(kind="liked").movie == film("Alien")
    assert not alice.marks.filter(movie=film("Jaws")).exists()
    assert job.totals.items() >= NEW_PARTS.items() and job.unused_columns == []
    undo(job)
    assert (job.totals, lists_of(alice), Movie.objects.count()) == ({}, {}, 0)


def test_an_old_export_uploaded_again_adds_only_what_was_left_out(alice):
    first = run_import(alice, zipped(LETTERBOXD))
    ratings.rate(user=alice, movie=film("Ran"), stars=4)  # That takes it off the watchlist.
    before = history_of(alice)
    second = run_import(alice, zipped(WHOLE))
    assert second.totals == NEW_PARTS
    whole = history_of(alice)
    third = run_import(alice, zipped(WHOLE))
    assert (third.totals, history_of(alice)) == ({}, whole)
    undo(second)
    third.refresh_from_db()
    assert (third.totals, history_of(alice)) == (NEW_PARTS, whole)
    undo(third)
    assert history_of(alice) == before and first.rows.count() == 4


def test_likes_and_lists_do_not_swap_namesakes_that_were_settled_before(alice):
    one, other = make_movie("Home", 2015, imdb_id=1), make_movie("Home", 2015, imdb_id=2)
    files = {"ratings.csv": RATINGS + "2020-01-01,Home,2015,u1,1\n2020-01-01,Home,2015,u2,5\n"}
    rows = run_import(alice, zipped(files)).rows.order_by("line")
    for row, movie in zip(rows, [one, other], strict=True):
        settle_row(row=row, choice="film", movie_id=movie.pk)
    files["likes/films.csv"] = LIST + "2020-01-01,Home,2015,u2\n"
    files["lists/best.csv"] = letterboxd_list("Best", "Home,2015,u2,")
    run_import(alice, zipped(files))
    assert alice.marks.get().movie == alice.lists.get().entries.get().movie == other
    assert alice.ratings.get(movie=one).stars == 1


def test_a_list_alone_with_a_long_description_that_looks_like_a_table():
    description = "Title,Year\n\n" + "line\n" * 40 + "end"
    data = reading_of(letterboxd_list("Best", "Ran,1985,u,", description=description))
    assert [(each.name, each.description) for each in data.lists] == [("Best", description)]
    assert [(entry.title, entry.line) for entry in data.entries] == [("Ran", 48)]


def test_a_list_that_a_spreadsheet_has_saved_with_another_column():
    rows = "".join(f"{line};x\r\n" for line in BEST.replace(",", ";").splitlines() if line)
    data = reading_of(rows)
    assert ([each.name for each in data.lists], len(data.entries)) == (["Best"], 3)


def test_a_newer_export_of_a_renamed_list_adds_to_it(alice):
    run_import(alice, BEST)
    run_import(alice, letterboxd_list("Finest", "Jaws,1975,u5,", "Heat,1995,u3,", link="Best"))
    assert lists_of(alice) == {"Best": ["Jaws", "Alien", "Heat", "Ran"]}


def test_a_list_never_goes_into_a_shared_one_that_has_its_name(alice):
    shared = lists.create_list(user=alice, name="Best", visibility="everyone")
    run_import(alice, BEST)
    assert (alice.lists.count(), shared.entries.count()) == (2, 0)


@pytest.mark.parametrize(
    "content", [LIST + "2022-02-02,Ran,1985,u", "tt0089881", trakt(trakt_film(listed_at="2020"))]
)
def test_any_bare_list_can_be_likes_or_a_list_of_ones_own(content):
    [liked] = read(content, "rainy-days.txt", meaning="liked")
    assert [*liked.activity.marks] == ["liked"]
    data = reading_of(content, "rainy-days.txt", meaning="list")
    assert [each.name for each in data.lists] == ["Rainy days"]
    assert data.entries[0].activity.lists and not data.entries[0].activity.marks


def test_trakts_lists_and_favourites(alice):
    def listed(title, **fields):
        return trakt_film(title, imdb=None, listed_at="2021-01-01T00:00:00Z", **fields)

    details = [
        {"name": "Sci-Fi!", "description": "Space", "display_numbers": False, "ids": {"trakt": 7}},
        {"name": "Series", "item_count": 1, "ids": {"trakt": 8}},
        {"name": "Later", "item_count": 0, "ids": {"trakt": 9}},
    ]
    show = {"type": "show", "listed_at": "2021-01-01", "show": {"title": "Dark"}}
    files = {
        "lists-lists.json": json.dumps(details),
        "lists-list-7-sci-fi-1.json": trakt(listed("B", rank=2), listed("A", rank=1, notes="Top")),
        "lists-list-7-sci-fi-2.json": trakt(listed("C", rank=3), show),
        "lists-list-8-series.json": trakt(show),
        "lists-list-10-never-seen.json": trakt(listed("A")),
        "lists-favorites.json": trakt(listed("C")),
    }
    job = run_import(alice, zipped(files))
    assert lists_of(alice) == {"Sci-Fi!": ["A", "B", "C"], "Later": [], "Never seen": ["A"]}
    space = alice.lists.get(description="Space")
    assert (space.ordered, space.entries.first().note) == (False, "Top")
    assert list(alice.marks.values_list("movie__title", "kind")) == [("C", "liked")]
    assert job.rows.get(outcome="skipped").note == "not_a_film"
    name = "lists-list-7-sci-fi-2.json"
    assert run_import(alice, files[name], name).totals == {}


def test_a_row_that_is_settled_later_takes_its_place(alice):
    chosen, _ = make_movie("Alien", 1979, imdb_id=1), make_movie("Alien", 1979, imdb_id=2)
    job = run_import(alice, BEST)
    assert lists_of(alice) == {"Best": ["Jaws", "Ran"]}
    settle_row(row=job.rows.get(outcome="ambiguous"), choice="film", movie_id=chosen.pk)
    assert lists_of(alice) == {"Best": ["Jaws", "Alien", "Ran"]}


def test_a_correction_keeps_the_members_order_note_and_tags(alice):
    job, aliens = run_import(alice, zipped(WHOLE)), make_movie("Aliens", 1986)
    best, alien = alice.lists.get(name="Best"), film("Alien")
    lists.move_to(movie_list=best, movie_id=alien.pk, number=3)
    lists.set_note(movie_list=best, movie=alien, note="Mine")
    ratings.log_viewing(user=alice, movie=alien, date=date(2021, 3, 3), tags=["own"])
    settle_row(row=job.rows.get(title="Alien"), choice="film", movie_id=aliens.pk)
    assert (lists_of(alice)["Best"], best.entries.last().note) == (
        ["Jaws", "Ran", "Aliens"],
        "Mine",
    )
    assert tags_of(alice) == {("Aliens", name) for name in ["cinema", "with mum", "own"]}
    assert not Movie.objects.filter(title="Alien").exists()


def test_undo_leaves_what_the_member_has_added_or_written(alice):
    job = run_import(alice, zipped(WHOLE))
    best = alice.lists.get(name="Best")
    lists.set_note(movie_list=best, movie=film("Jaws"), note="Mine")
    lists.add_movie(movie_list=best, movie=film("Heat"))
    ratings.log_viewing(user=alice, movie=film("Alien"), date=date(2021, 3, 3), tags=["own"])
    undo(job)
    assert (lists_of(alice), tags_of(alice)) == ({"Best": ["Jaws", "Heat"]}, {("Alien", "own")})
    assert stars_of(alice) == {}
    assert {movie.title for movie in Movie.objects.visible_to(alice)} == {"Jaws", "Heat", "Alien"}


@pytest.mark.parametrize("change", [{"visibility": "everyone"}, {"name": "Mine"}])
def test_undo_leaves_a_list_whole_once_it_is_shared_or_renamed(alice, change):
    jobs = [run_import(alice, BEST), run_import(alice, BEST)]
    lists.update_list(movie_list=alice.lists.get(), **change)
    for job in jobs:
        undo(job)
    assert list(lists_of(alice).values()) == [["Jaws", "Alien", "Ran"]]


def test_a_deleted_list_stays_deleted_through_a_correction_and_an_undo(alice):
    job = run_import(alice, BEST)
    lists.delete_list(movie_list=alice.lists.get())
    settle_row(row=job.rows.first(), choice="film", movie_id=make_movie("Heat").pk)
    undo(job)
    assert (job.status, job.totals, lists_of(alice)) == ("undone", {}, {})


def test_undo_after_a_merge_that_joined_two_notes(alice):
    job = run_import(alice, letterboxd_list("Best", "Se7en,1995,a,One", "Sieben,1995,b,Two"))
    merge_movies(duplicate=film("Sieben"), into=film("Se7en"))
    undo(job)
    assert lists_of(alice) == {}


def test_the_limits_of_lists_are_kept_and_reported(alice, monkeypatch):
    monkeypatch.setattr(imported_lists, "MOST_LISTS", 1)
    monkeypatch.setattr(imported_lists, "LONGEST_LIST", 2)
    job = run_import(alice, zipped({name: WHOLE[name] for name in WHOLE if name[:5] == "lists"}))
    assert (lists_of(alice), job.unused) == ({"Best": ["Jaws", "Alien"]}, ["Empty"])
    assert job.rows.get(note="list_full").title == "Ran"


def test_tags_that_can_not_be_kept_are_reported():
    long = f"2021-03-04,Ran,1985,d,3,,,{'x' * 101},2021-03-03\n"
    ran, heat = read(REVIEWS + long + "2021-03-04,Heat,1995,e,3,,Good,cinema,\n")
    assert (ran.note, ran.activity.tags) == ("tags_cut", {"2021-03-03": ["x" * 100]})
    assert (heat.note, heat.detail, heat.unusable) == ("tags_undated", "cinema", False)
