"""Files with columns that we don't know, or from services that name films loosely."""

import json

from tests.factories import make_movie
from tests.imports.files import SHEET, letterboxd_list, lists_of, run_import, stars_of, zipped


def diary(user):
    return [(str(v.movie), str(v.date)) for v in user.viewings.order_by("date")]


def test_the_member_says_what_unknown_columns_hold(alice, api_as, pages_as, work):
    job = run_import(alice, "Tytuł,Rok,Ocena\nHeat,1995,8\nRan,1985,10\n")
    assert (job.status, job.asked) == ("asking", "columns")
    assert "Ran" in pages_as(alice).get(f"/import/{job.pk}/").text
    columns = {"Tytuł": "title", "Rok": "year", "Ocena": "rating"}
    reply = api_as(alice).post(f"/api/v1/imports/{job.pk}/answer/", {"columns": columns}, "json")
    assert reply.status_code < 300, reply.text
    work()
    assert stars_of(alice) == {"Heat": 4, "Ran": 5}


def test_movary_is_out_of_ten_and_an_undated_play_is_seen(alice):
    run_import(alice, "title,year,tmdbId,imdbId,userRating\nRan,1985,11645,tt0089881,4\n")
    run_import(alice, "title,year,tmdbId,imdbId,watchedAt,comment,location\nUp,2009,1,tt1,,,\n")
    assert stars_of(alice) == {"Ran": 2}
    assert alice.marks.get(kind="seen").movie.title == "Up"


def test_netflixs_activity_is_one_profiles_whole_viewings(alice):
    make_movie("Ran", 1985, votes=100_000)
    make_movie("Up", 2009, votes=100_000)
    activity = """Title,Duration,Profile Name,Supplemental Video Type,Start Time
Ran,00:40:00,Mum,,2024-05-01 19:00:00
Ran,01:50:00,Mum,,2024-05-02 19:00:00
Up,00:04:00,Mum,,2024-05-03 19:00:00
Up,00:45:00,Mum,TRAILER,2024-05-03 19:00:00
Up,01:30:00,Kids,,2024-05-04 19:00:00
"""
    assert run_import(alice, activity).asked == "profile"
    run_import(alice, activity, profile="mum")
    assert diary(alice) == [("Ran (1985)", "2024-05-02")]


def test_simkls_backup(alice):
    film = {"title": "Ran", "year": 1985, "ids": {"imdb": "tt0089881"}}
    watched = {"status": "completed", "user_rating": 9, "last_watched_at": "2024-03-14T20:00:00Z"}
    backup = json.dumps({"movies": [watched | {"movie": film}], "shows": []})
    run_import(alice, zipped({"SimklBackup.json": backup}), "SimklBackup.zip")
    assert (stars_of(alice), diary(alice)) == ({"Ran": 4.5}, [("Ran (1985)", "2024-03-14")])


def test_rows_that_an_open_quote_swallowed_are_named(alice):
    sheet = 'Title,Year,Rating out of 5,Review\nRan,1985,4,"Vast\nUp,2009,5,Sad\nIt,2017,2,6"\n'
    assert "quotation mark" in run_import(alice, sheet).rows.get().get_note_display()


def test_what_was_deleted_does_not_return_with_the_same_file(alice):
    sheet = "Title,Year,Rating out of 5,Watched Date\nRan,1985,4,2024-03-14\n"
    run_import(alice, sheet)
    alice.viewings.all().delete()
    run_import(alice, sheet)
    assert diary(alice) == []


def test_a_later_export_of_a_list_keeps_its_order(alice):
    run_import(alice, letterboxd_list("Best", "Ran,1985,a,", "Up,2009,b,"))
    run_import(
        alice, letterboxd_list("Best", "It,2017,c,", "Us,2019,d,", "Ran,1985,a,", "Up,2009,b,")
    )
    assert lists_of(alice) == {"Best": ["It", "Us", "Ran", "Up"]}


def test_two_files_of_one_name_are_two_lists(alice):
    for title in ["Ran,1985", "Up,2009"]:
        run_import(alice, f"Title,Year\n{title}\n", "Book1.csv", meaning="list")
    assert [each.entries.count() for each in alice.lists.all()] == [1, 1]


def test_an_imported_rating_takes_a_film_off_the_watchlist(alice):
    run_import(alice, "Title,Year\nRan,1985\n", meaning="watchlist")
    run_import(alice, SHEET + "Ran,1985,4.5,")
    assert not alice.marks.exists()
