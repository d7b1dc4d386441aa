import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.imports.formats.entries import AmbiguousFile
from tests.imports.files import SHEET, at, read, trakt, trakt_film


def half_stars(ratings, heading="Rating", **answers):
    rows = "".join(f'\nFilm {n},2000,"{rating}"' for n, rating in enumerate(ratings))
    films = read(f"Title,Year,{heading}{rows}", **answers)
    return [film.activity.score and film.activity.score.half_stars for film in films]


def times(dates, **answers):
    rows = "".join(f'Film {n},2000,4.5,"{date}"\n' for n, date in enumerate(dates))
    return [film.activity.score.time for film in read(SHEET + rows, **answers)]


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        (["4,5", 3], [9, 6]),
        ([3, 7, 10], [3, 7, 10]),
        ([2, 3, 4, 7, 9], [2, 3, 4, 7, 9]),
        ([0, 55, 94, 100], [1, 6, 9, 10]),
        ([4] * 20, [8] * 20),
        ([7, 8, 9, 11, 0], [7, 8, 9, None, None]),
        (["3/5", "3/10", "30%", "★★★½", "★★☆☆☆", "3½/5", "½"], [6, 3, 3, 7, 4, 7, 1]),
    ],
)
def test_an_evident_scale(ratings, expected):
    assert half_stars(ratings) == expected


@pytest.mark.parametrize("ratings", [[3, 4, 5], [3.5, 4, 4, 5, 7], [12, 15, 18], [4, 5, 6, 70, 80]])
def test_a_doubtful_scale_is_asked_for(ratings):
    with pytest.raises(AmbiguousFile, match=f"from {min(ratings)} to {max(ratings)}"):
        half_stars(ratings)


def test_an_answer_or_the_heading_settles_the_scale():
    assert half_stars([3, 4], scale=5) == half_stars([3, 4], "Stars (1-5)") == [6, 8]
    assert half_stars([3, 4], scale=10) == half_stars([3, 4], "Rating out of 10") == [3, 4]


@pytest.mark.parametrize(
    "date", ["2020/01/31", "31/01/2020", "1/31/20", "31.1.2020", "31 Jan 2020", "43861", "20200131"]
)
def test_spellings_of_a_date(date):
    assert times([date]) == [at("2020-01-31")]


@pytest.mark.parametrize("time", ["2020-01-31T05:30:09+05:30", "1580428809", "1580428809000"])
def test_spellings_of_a_time(time):
    assert times([time]) == [at("2020-01-31T00:00:09")]


@pytest.mark.parametrize("date", ["May 2019", "2019", "2020-02-31", "soon", "9999-12-31"])
def test_an_unreadable_date_leaves_the_rating_undated(date):
    assert times([date]) == [0]


def test_the_order_of_day_and_month_comes_from_the_file_or_is_asked_for():
    assert times(["01/02/2020", "13/02/2020"])[0] == at("2020-02-01")
    assert times(["01/02/2020", "02/13/2020"])[0] == at("2020-01-02")
    assert times(["01/02/2020"], date_order="mdy") == [at("2020-01-02")]
    for doubtful in [[], ["13/02/2020", "02/13/2020"]]:
        with pytest.raises(AmbiguousFile, match="01/02/2020"):
            times(["01/02/2020", *doubtful])
    with pytest.raises(AmbiguousFile, match="01/02/2020"):
        read(trakt(trakt_film(rating=5, rated_at="01/02/2020")))


@given(st.lists(st.text("0123456789-/.:, TZe+★%Jan", max_size=20), min_size=3, max_size=3))
def test_no_cell_crashes_the_reader(cells):
    row = ",".join(f'"{cell}"' for cell in ["Alien", *cells])
    assert len(read(SHEET + row, scale=10, date_order="dmy")) == 1
