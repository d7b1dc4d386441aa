import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.tables import find_table
from movierec.core.files.text import parse_number, tidy


def table(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return find_table(io.BytesIO(data), "films.csv", lambda names: "title" in names, **options)


@pytest.mark.parametrize(
    "content",
    [
        "title,movieId,rating\nAmélie,1,4.5\n",
        "Title ; Movie ID ; RATING\r\nAmélie;1;4,5",
        "title\tmovie_id\trating\rAmélie\t1.0\t4.5E0\r\r\t\t\r",
        'My films\n\nsep=,\n"title", "movieId", "rating",\n \n"Ame\u0301lie", "1", "4.5",\n,,,\n',
        "title,movieId,rating\nAmélie,1,4.5\n".encode("cp1252"),
        "title,movieId,rating\nAmélie,1,4.5\n".encode("utf-16"),
        "title,movieId,rating\nAmélie,1,4.5\n".encode("utf-8-sig"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    (row,) = table(content)
    assert (row.text("title"), row.integer("movieid"), row.number("rating")) == ("Amélie", 1, 4.5)


@pytest.mark.parametrize("title", ["肺夸饭猴", "Зеде", "57 ℃ ✅"])
def test_utf8_is_never_taken_for_another_encoding(title):
    rows = table(f"title,year\n{title},1999\n" + "A plain English title,2000\n" * 12)
    assert next(iter(rows)).text("title") == title


def test_rows_know_their_first_line():
    rows = table('Export\ntitle,review\n\nAlien,"Cold.\nDark."\nHeat,Long\n')
    assert [(row.line, row.text("review")) for row in rows] == [(4, "Cold.\nDark."), (6, "Long")]


def test_every_line_that_an_open_quotation_mark_swallows_is_reported():
    *broken, good = table('title,year\n"Alien,1979\nJaws,1975\n"Heat",1995\nRan,1985')
    assert [row.line for row in broken] == [2, 3, 4]
    for row in broken:
        with pytest.raises(BadValue, match="never closed"):
            row.check_width()
    assert (good.line, good.text("title")) == (5, "Ran")


@pytest.mark.parametrize(
    ("titles", "encoding"),
    [
        (["Déjà Vu", "La vita è bella", "Amélie", "8½", "Das weiße Band"], "cp1252"),
        (["Popiół i diament", "Człowiek z żelaza", "Rejs", "Miś"], "cp1250"),
        (["Брат", "Сталкер", "Зеркало"], "cp1251"),
        (["霸王别姬", "花样年华"], "gbk"),
    ],
)
def test_a_spreadsheets_code_page_is_read(titles, encoding):
    titles = [
        *titles,
        "The Third Man",
        "Lawrence of Arabia",
        "Some Like It Hot",
        "Paris is Burning",
    ]
    content = "title,year\n" + "".join(f"{title},1990\n" for title in titles)
    assert [row.text("title") for row in table(content.encode(encoding))] == titles


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("title", ["Déjà Vu", "La vita è bella", "NÃO – “créée”", "8½"])
def test_accents_survive_however_late_they_come(title, encoding):
    *_, row = table(("title\n" + "Heat\n" * 50_000 * (title == "8½") + title).encode(encoding))
    assert row.text("title") == title


def test_a_row_whose_cells_slipped_is_refused():
    (row,) = table("title,year\nMatrix, The,1999\n")
    with pytest.raises(BadValue, match="more cells"):
        row.check_width()


def test_a_whole_number_with_one_thousands_mark():
    clear, doubtful = table("title;id\na;1.234\nb;1.000\n")
    assert clear.integer("id") == 1234
    with pytest.raises(BadValue, match="may or may not be in thousands"):
        doubtful.integer("id")


def test_without_a_header_there_is_no_table():
    assert table("a,b\n1,2\n") is None
    assert table("") is None


def test_limits():
    with pytest.raises(FileError, match="more than 2 rows"):
        list(table("title\na\nb\nc\n", most_rows=2))
    with pytest.raises(FileError, match="over a million characters"):
        list(table("title\n" + "a" * 2**21))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[("4,5", 4.5), ("１２", 12), ("964,982,703", 964982703), ("964.982.703", 964982703)],
        *[("1\xa0234", 1234), ("1,234", None), ("inf", None), ("1e999", None), ("1_0", None)],
    ],
)
def test_numbers(written, value):
    assert parse_number(written) == value


@given(
    st.lists(st.lists(st.text('ab é,;"\n\t', max_size=6), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_is_read_back(rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([["title", "note"], *rows])
    expected = [
        [tidy(re.sub(" +\n", "\n", cell)) for cell in row] for row in rows if "".join(row).strip()
    ]
    assert [[row.text("title"), row.text("note")] for row in table(written.getvalue())] == expected
