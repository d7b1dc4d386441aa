"""Files that were once misread, and the services whose exports mix films with other things."""

import io
from datetime import date, datetime

import openpyxl
import pytest

from movierec.core.files.errors import FileError
from movierec.imports.formats.entries import AmbiguousFile
from movierec.movies.models import Movie
from tests.factories import make_movie
from tests.imports.files import (
    DIARY,
    LETTERBOXD,
    LIST,
    RATINGS,
    at,
    history_of,
    read,
    reading_of,
    run_import,
    stars_of,
    trakt,
    trakt_film,
    zipped,
)

CRITICKER = "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"
TMDB = "TMDb ID,IMDb ID,Type,Name,Release Date,Season Number,Rating,Your Rating,Date Rated\n"
NETFLIX = """Title,Date
Ran,3/14/24
Ran,1/2/23
Kill Bill: Vol. 1,3/13/24
Star Wars: Episode IV: A New Hope,3/12/24
Dark: Season 2: Ran,3/11/24
Maid: Limited Series: Thief,3/10/24
Dark: Staffel 1: Lügen,3/10/24
Arcane: Act One: Welcome,3/9/24
"""
SIMKL = """SIMKL_ID,Title,Type,Year,Watchlist,LastEpWatched,WatchedDate,Rating,Memo,TVDB,TMDB,IMDB
7,Ran,movie,1985,completed,,14-03-2024 20:00:00,8,Vast,,11645,
8,Duel,movie,1971,plan to watch,,15-03-2024 20:00:00,,,,839,
9,Ran,tv show,1985,completed,s1e2,16-03-2024 20:00:00,2,,1,11645,
10,Cats,movie,2019,dropped,,17-03-2024 20:00:00,,,,536869,
"""
YAMTRACK = """media_id,source,media_type,title,image,score,status,notes,start_date,end_date,progress
11645,tmdb,movie,Ran,x,8.0,Completed,Vast,,2024-03-14 12:00:00+00:00,1
839,tmdb,movie,Duel,x,,Planning,,,,0
11645,tmdb,tv,Ran,x,2.0,Completed,,,,2
11645,igdb,game,Doom,x,9.0,Completed,,,,2
11645,mal,manga,Akira,x,,In progress,,,,2
11645,manual,movie,Our Wedding,x,,Completed,,,,1
"""


def criticker(*scores):
    rows = [f"{score},Film {n},2000,,,,\n" for n, score in enumerate(scores)]
    return CRITICKER + "".join(rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for (cell,) in sheet["E2:E2"]:
            cell.number_format = "0%"
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def marks_of(user):
    return set(user.marks.values_list("movie__title", "kind"))


def skipped(job):
    return set(job.rows.filter(outcome="skipped").values_list("title", "note"))


@pytest.mark.parametrize(
    ("scores", "answer", "half_stars"),
    [
        ([10, 9, 7, 4, 0], None, [10, 9, 7, 4, 1]),
        ([90, 75, 8, 0, 60], None, [9, 8, 1, 1, 6]),
        ([8, 3], 10, [8, 3]),
        ([10, 9, 7, 4, 0], 100, [1, 1, 1, 1, 1]),
    ],
)
def test_criticker_is_out_of_10_or_100(scores, answer, half_stars):
    films = read(criticker(*scores), scale=answer)
    assert [film.activity.score.half_stars for film in films] == half_stars


@pytest.mark.parametrize("scores", [[8, 3], [7, 8, 9, 6, 5, 80]])
def test_criticker_asks_where_its_scores_leave_doubt(scores):
    with pytest.raises(AmbiguousFile, match="more than one scale"):
        read(criticker(*scores))


def test_criticker_series_are_known_by_their_link(alice):
    make_movie("Dark", 2017, imdb_id=5, is_series=True)
    job = run_import(alice, CRITICKER + "90,Dark,2017,,,https://www.criticker.com/tv/Dark/,tt5")
    assert (skipped(job), stars_of(alice)) == ({("Dark", "not_a_film")}, {})


def test_xml_is_refused_as_xml():
    with pytest.raises(FileError, match="is XML"):
        read("<ratings>\n<film>\n<title>Ran</title>\n</film>\n</ratings>", "ratings.xml")


def test_the_name_of_a_members_own_list_means_nothing():
    listed = {t: trakt(trakt_film(t, imdb=None, listed_at="2021-01-01")) for t in "ABCD"}
    files = {
        "lists-list-1-never-seen.json": listed["A"],
        "lists-list-2-my-watchlist.json": listed["B"],
        "lists-watchlist.json": listed["C"],
        "hidden-calendar.json": trakt(trakt_film(hidden_at="2021-01-01")),
    }
    for meaning in [None, "seen"]:
        marks = {
            film.title: [*film.activity.marks] for film in read(zipped(files), meaning=meaning)
        }
        assert marks == {"A": [], "B": [], "C": ["watchlist"]}
    assert reading_of(zipped(files)).unused == ["hidden-calendar.json"]


@pytest.mark.parametrize("name", ["never-seen.csv", "best to watch again.csv", "seen-with-mum.csv"])
def test_a_name_with_other_words_in_it_is_asked_about(name):
    with pytest.raises(AmbiguousFile):
        read(LIST + "2022-02-02,Ran,1985,u", name)


def test_tmdb_ratings_and_watchlist(alice):
    rows = "11645,,movie,Ran,1985-06-01T00:00:00Z,,8.1,6.0,2024-03-14T20:00:00Z\n"
    rows += "839,,tv,Dark,2017-12-01T00:00:00Z,,8.4,9.0,2024-03-14T20:00:00Z\n"
    make_movie("Duel", 1971, tmdb_id=839)
    job = run_import(alice, TMDB + rows)
    assert (job.source, job.unused_columns, skipped(job)) == ("tmdb", [], {("Dark", "not_a_film")})
    assert [(str(r.movie), r.stars) for r in alice.ratings.all()] == [("Ran (1985)", 3)]
    run_import(alice, TMDB + "839,,movie,Duel,1971-11-13T00:00:00Z,,7.4,,", "watchlist_2024.csv")
    assert marks_of(alice) == {("Duel", "watchlist")}


@pytest.mark.parametrize(
    ("content", "left_out", "seen"),
    [
        (SIMKL, {("Ran", "not_a_film"), ("Cats", "unfinished")}, set()),
        (
            YAMTRACK,
            {(t, "not_a_film") for t in ["Ran", "Doom", "Akira"]},
            {("Our Wedding", "seen")},
        ),
    ],
    ids=["simkl", "yamtrack"],
)
def test_type_and_status_columns_count(alice, content, left_out, seen):
    ran = make_movie("Ran", 1985, tmdb_id=11645)
    job = run_import(alice, content)
    assert (skipped(job), job.unused_columns) == (left_out, [])
    assert (stars_of(alice), marks_of(alice)) == ({"Ran": 4}, {("Duel", "watchlist")} | seen)
    assert list(alice.viewings.values_list("movie", "date")) == [(ran.pk, date(2024, 3, 14))]
    assert alice.comments.get().text == "Vast"


@pytest.mark.parametrize("name", ["NetflixViewingHistory.csv", "download.csv"])
def test_netflix_gives_viewings_and_skips_episodes(alice, name):
    make_movie("Ran", 1985, votes=100_000)
    make_movie("Star Wars: Episode IV - A New Hope", 1977, votes=100_000)
    job = run_import(alice, NETFLIX, name)
    assert job.source == "netflix"
    assert sorted((v.movie.title[:9], str(v.date)) for v in alice.viewings.all()) == [
        ("Ran", "2023-01-02"),
        ("Ran", "2024-03-14"),
        ("Star Wars", "2024-03-12"),
    ]
    assert not Movie.objects.filter(title__startswith="Kill Bill").exists()
    assert job.rows.get(title__startswith="Kill Bill").outcome == "ambiguous"
    assert {note for _, note in skipped(job)} == {"episode"}


@pytest.mark.parametrize(
    "content",
    [
        "tt0089881\ntt0000009\n",
        "imdb_id\r\ntt0089881\r\ntt0000009",
        "https://www.imdb.com/title/tt0089881/\n\ntt0000009\n",
        "tt0089881, tt0000009",
    ],
)
def test_a_bare_list_of_imdb_ids(alice, content):
    make_movie("Ran", 1985, imdb_id=89881)
    assert run_import(alice, content, "ids.txt").asked == "meaning"
    job = run_import(alice, content, "watched-ids.txt")
    assert (marks_of(alice), skipped(job)) == ({("Ran", "seen")}, {("", "unknown_id")})
    assert str(job.rows.get(outcome="skipped")) == "tt0000009"


def test_a_workbook_is_read_sheet_by_sheet():
    content = workbook(
        Diary=[
            ["Title", "Year", "Watched date", "Review", "Rating"],
            [1917, 2019, datetime.fromisoformat("2020-02-01"), 'Long,\n"long" take', 0.8],
        ],
        Watchlist=[["Film", "Year"], ["Bố già", 2021]],
        Budget=[["Month", "Spent"], ["May", 12]],
    )
    seen, wanted = read(content, "films.xlsx")
    assert (seen.title, seen.year, seen.activity.score) == (
        "1917",
        2019,
        (8, at("2020-02-01"), True),
    )
    assert ([*seen.activity.viewings], seen.activity.reviews[0].body) == (
        ["2020-02-01"],
        'Long,\n"long" take',
    )
    assert (wanted.title, [*wanted.activity.marks]) == ("Bố già", ["watchlist"])
    assert reading_of(content, "films.xlsx").unused == ["Budget"]


@pytest.mark.parametrize("content", [NETFLIX, SIMKL, YAMTRACK], ids=range(3))
def test_uploading_again_doubles_nothing(alice, content):
    run_import(alice, content)
    before = history_of(alice), Movie.objects.count()
    assert run_import(alice, content).totals == {}
    assert (history_of(alice), Movie.objects.count()) == before


def test_a_zero_leaves_a_film_unrated_and_keeps_the_rest():
    content = (
        "Title,Year,Rating,Date,Review\nRan,1985,0,2024-03-14,Vast\nDuel,1971,4.5,,\nUp,2009,0,,"
    )
    ran, _, up = read(content)
    assert (ran.note, ran.activity.score) == (None, None)
    assert (ran.activity.marks, ran.activity.reviews[0].body) == (
        {"seen": at("2024-03-14")},
        "Vast",
    )
    assert up.note == "no_rating"


def test_columns_that_were_not_used_are_named():
    content = "Title,Year,Rating,Ngày xem,Type,Status,Empty\nRan,1985,4.5,1/2/2024,Drama,Owned,\n"
    assert reading_of(content).unused_columns == ["Ngày xem", "Type", "Status"]
    assert read(content)[0].note is None
    assert reading_of(zipped(LETTERBOXD)).unused_columns == []


def test_namesakes_stay_apart_across_the_files_of_a_zip():
    files = {
        "ratings.csv": RATINGS + "2022-01-01,Swan Song,2021,b,4",
        "watched.csv": LIST + "2022-01-01,Swan Song,2021,a\n2022-01-01,Swan Song,2021,b",
        "diary.csv": DIARY + "2022-01-01,Swan Song,2021,d,,,,2022-01-01",
    }
    films = {film.own_id: film for film in read(zipped(files))}
    assert {name: bool(film.activity.score) for name, film in films.items()} == {
        "": False,
        "a": False,
        "b": True,
    }
    assert {film.namesake for film in films.values()} == {0, 1, 2}


def test_a_series_that_letterboxd_lists_stays_in_the_diary(alice):
    series = make_movie("Chernobyl", 2019, is_series=True)
    run_import(alice, DIARY + "2020-01-01,Chernobyl,2019,d,5,,,2020-01-01")
    assert alice.viewings.get().movie == alice.ratings.get().movie == series


@pytest.mark.parametrize("written", ["11645", "11,645", "11.645", "11645.0"])
def test_an_id_as_a_spreadsheet_shows_it(written):
    assert read(f"Title;Rating;TMDB id\nRan;4,5;{written}")[0].tmdb_id == 11645
