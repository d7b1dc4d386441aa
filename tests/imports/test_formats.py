import json

import pytest

from movierec.core.files.errors import FileError
from movierec.imports.formats import limits
from movierec.imports.formats.entries import AmbiguousFile
from movierec.imports.formats.values import html_to_text
from tests.imports.files import (
    DIARY,
    IMDB,
    LETTERBOXD,
    LIST,
    RATINGS,
    SHEET,
    at,
    read,
    reading_of,
    trakt,
    trakt_film,
    zipped,
)

DAY = (8, at("2020-05-13"), True)
MINUTE = (8, at("2020-05-13T21:05"), False)
TRAKT = trakt(trakt_film(rating=8, rated_at="2020-05-13T21:05:00.000Z"))
FORMATS = [
    ("letterboxd", RATINGS + "2020-05-13,Alien,1979,u1,4", None, DAY),
    ("imdb", IMDB + "tt0078748,8,2020-05-13,Alien,Alien,,Movie,8.5,1979", 78748, DAY),
    (
        "imdb",
        "Const,Your Rating,Date Rated,Title,URL,Title Type,IMDb Rating,Year\n"
        "tt0078748,8,2020-05-13,Alien,,movie,8.5,1979",
        78748,
        DAY,
    ),
    (
        "imdb",
        '"position","const","created","description","Title","Title type","You rated","Year"\n'
        '"1","tt0078748","Wed May 13 00:00:00 2020","","Alien","Feature Film","8","1979"',
        78748,
        DAY,
    ),
    (
        "movielens",
        "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n9,0078748,348,4,3.9,Alien (1979)",
        78748,
        (8, 0, False),
    ),
    ("trakt", TRAKT, 78748, MINUTE),
    ("trakt", zipped({"me/ratings-movies.json": TRAKT, "me/user.json": "{}"}), 78748, MINUTE),
    (
        "criticker",
        "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"
        '78,Alien,1979,"May 13 2020, 21:05",,,tt0078748',
        78748,
        MINUTE,
    ),
    (
        "movierec",
        "imdbID,tmdbID,Title,Year,Rating,WatchedDate\ntt0078748,348,Alien,1979,4,2020-05-13",
        78748,
        DAY,
    ),
    ("sheet", "My films\n\nFILM;My score;Year;Date\nAlien;8,0;1979;13.05.2020\n;;;\n", None, DAY),
]


@pytest.mark.parametrize(
    ("source", "content", "imdb_id", "score"), FORMATS, ids=range(len(FORMATS))
)
def test_the_content_decides_the_format(source, content, imdb_id, score):
    assert reading_of(content, "download.bin").source == source
    [film] = read(content, "download.bin")
    assert (film.title, film.year, film.imdb_id, film.note) == ("Alien", 1979, imdb_id, None)
    assert film.activity.score == score


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encodings(encoding):
    assert read((SHEET + "Léon,1994,4.5,").encode(encoding))[0].title == "Léon"


def test_a_letterboxd_zip_comes_together_by_film():
    films = {film.title: film.activity for film in read(zipped(LETTERBOXD))}
    assert films.keys() == {"Alien", "Aftersun", "Heat", "Ran"}
    alien = films["Alien"]
    assert alien.score == (9, at("2020-05-01"), True)  # not the diary's
    assert (alien.viewings, alien.marks) == ({"2021-03-03": True}, {})
    assert alien.reviews == [("Cats & dogs", at("2021-03-04"), False)]
    assert films["Heat"].marks == {"seen": at("2019-01-01")}
    assert films["Ran"].marks == {"watchlist": at("2022-02-02")}
    assert len(reading_of(zipped(LETTERBOXD)).unused) == 6


@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_viewing_gives_a_diarys_rating(step):
    rows = ["2024-01-01,Alien,1979,a,2,,,2010-01-01", "2020-01-01,Alien,1979,b,5,,,2020-01-01"]
    [film] = read(DIARY + "\n".join(rows[::step]))
    assert (film.activity.score.half_stars, len(film.activity.viewings)) == (10, 2)


def test_a_bare_list_goes_by_its_name_or_asks():
    content = LIST + "2022-02-02,Ran,1985,u4"
    assert [*read(content, "watched (1).csv")[0].activity.marks] == ["seen"]
    assert [*read(content, "Watchlist.CSV")[0].activity.marks] == ["watchlist"]
    assert [*read(content, "films.csv", meaning="seen")[0].activity.marks] == ["seen"]
    for unnamed in [content, zipped({"films.csv": content}), "Title\nRan"]:
        with pytest.raises(AmbiguousFile) as question:
            read(unnamed, "films.csv")
        assert question.value.asked == "meaning"


def test_a_letterboxd_list_is_read_below_its_own_block():
    content = "Letterboxd list export v7\nDate,Name,Tags,URL\n2020-01-01,Best,,u\n\n"
    content += "Position,Name,Year,URL,Description\n1,Ran,1985,u,"
    assert [film.title for film in read(content, meaning="watchlist")] == ["Ran"]


def test_an_imdb_watchlist_keeps_its_ratings():
    content = "Position,Const,Created,Title,Year,Your Rating\n"
    content += "1,tt1,2020-01-01,Ran,1985,\n2,tt2,,Heat,1995,6"
    ran, heat = read(content, "WATCHLIST.csv")
    assert (ran.activity.marks, heat.activity.score.half_stars) == (
        {"watchlist": at("2020-01-01")},
        6,
    )


def test_a_trakt_zip():
    comment = {"comment": "The cat lives", "spoiler": True, "created_at": "2020-01-03T00:00:00Z"}
    show = {
        "type": "episode",
        "rating": 9,
        "show": {"title": "Fargo"},
        "episode": {"title": "Heat"},
    }
    files = {
        "ratings-episodes.json": trakt(show, show),
        "watched-history-1.json": trakt(
            trakt_film(watched_at="2020-01-02T20:00:00Z"),
            trakt_film(watched_at="1970-01-01T00:00:00.000Z"),
        ),
        "comments-movies.json": trakt(trakt_film(comment=comment)),
        "lists/watchlist.json": trakt(trakt_film("Ran", None, None, listed_at="2021-01-01T00:00Z")),
        "lists/list-horror.json": trakt(trakt_film(listed_at="2021-01-01T00:00:00Z")),
        "collection-movies.json": trakt(trakt_film(collected_at="2021-01-01T00:00:00Z")),
    }
    alien, ran, fargo = read(zipped(files))
    assert (alien.activity.viewings, [*alien.activity.marks]) == ({"2020-01-02": False}, ["seen"])
    assert alien.activity.reviews == [("The cat lives", at("2020-01-03"), True)]
    assert (ran.year, [*ran.activity.marks]) == (None, ["watchlist"])
    assert (fargo.title, fargo.note) == ("Fargo", "not_a_film")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("One<br>two<p>Three &lt;b&gt;</p>", "One\ntwo\n\nThree <b>"),
        ("I <3 it, and 1 <two but 3> two", "I <3 it, and 1 <two but 3> two"),
        ('See <a href="https://example.org/x">this</a>', "See this (https://example.org/x)"),
        ("<script>alert(1)</script>Fine", "Fine"),
    ],
)
def test_reviews_become_text(markup, text):
    assert html_to_text(markup) == text


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("Heat,1995,great,", "bad_rating"),
        ("Heat,1995,45,", "bad_rating"),
        ("Heat,1995,inf,", "bad_rating"),
        ("Heat,1995,,", "no_rating"),
        ("Heat,95,4,", "bad_year"),
        (",1995,4,", "no_title"),
        ("Me, Myself,2000,4,2020-01-01", "bad_row"),
        ('"Heat" 2,1995,4,', "bad_row"),
        ("Heat,1995,4,2999-01-01", "bad_date"),
    ],
)
def test_one_bad_row_is_reported_and_spares_the_others(row, note):
    alien, bad, ran = read(f'{SHEET}Alien,1979,4.5,\n{row}\n"Ran",1985,3,\n')
    assert (bad.line, bad.note) == (3, note)
    assert (alien.activity.score.half_stars, ran.activity.score.half_stars) == (9, 6)


def test_odd_json_spoils_only_its_own_entry():
    odd = [None, [], {"movie": {"title": ["x"], "ids": 3}, "rating": {}}, trakt_film(rating=1e300)]
    *bad, good = read(trakt(*odd, trakt_film("Ran\0\ud800", imdb="tt" + "9" * 10, rating=7)))
    assert all(entry.unusable for entry in bad)
    assert (good.title, good.imdb_id, good.activity.score.half_stars) == ("Ran", None, 7)


def test_one_bad_file_in_a_zip_is_reported():
    alien, bad = read(zipped({"a.json": TRAKT, "b.json": TRAKT[:-9]}))
    assert (alien.title, bad.file, bad.note) == ("Alien", "b.json", "bad_file")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Alien,1979,4", "column names"),
        (SHEET, "no films"),
        (TRAKT[:-9], "not valid JSON at line 1"),
        (zipped(LETTERBOXD)[:200], "damaged"),
        (zipped({"inner.zip": zipped(LETTERBOXD)}), "not an export"),
        (zipped({"xl/workbook.xml": ""}), "Save it as CSV"),
        (zipped({"content.xml": ""}), "Save it as CSV or .xlsx"),
        ("[" * 100_000, "more than 20 levels"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(FileError, match=cause):
        read(content)


def test_limits_count_over_a_whole_zip(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 4)
    monkeypatch.setattr(limits, "MOST_JSON_CONTAINERS", 24)
    monkeypatch.setattr(limits, "LARGEST_FILE", limits.MB)
    monkeypatch.setattr(limits, "LARGEST_UNPACKED", 2 * limits.MB)
    monkeypatch.setattr(limits, "MOST_LINES", 80)
    two = SHEET + "Alien,1979,4.5,\n" * 2
    assert read(zipped({"a.csv": two, "b.csv": two}))
    for content, cause in [
        (zipped({"a.csv": two, "b.csv": two, "c.json": TRAKT}), "can have 4 rows"),
        (two + "Ran,1985,4,\n" * 3, "can have 4 rows"),
        (zipped(dict.fromkeys(map(str, range(1001)), "")), "more than 1,000 files"),
        (two + "\n" * 80, "can have 4 rows"),
        (json.dumps([[[]] * 30]), "can have 4 rows"),
        (zipped({"a.csv": " " * (limits.MB + 1)}), "larger than 1 MB"),
        (zipped({"a.png": " " * 3 * limits.MB}), "unpacks to more than 2 MB"),
    ]:
        with pytest.raises(FileError, match=cause):
            read(content)
