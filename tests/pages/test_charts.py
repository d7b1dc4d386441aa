from functools import partial
from xml.etree import ElementTree

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from tests.pages.rendering import rendered

HOSTILE = '<script>"&'


def draw_with(tag, rows, title, **options):
    arguments = " ".join(f"{name}={name}" for name in options)
    return rendered(f"{{% {tag} rows title {arguments} %}}", rows=rows, title=title, **options)


column_chart = partial(draw_with, "column_chart")
bar_chart = partial(draw_with, "bar_chart")
line_chart = partial(draw_with, "line_chart")


def find(markup, style):
    return ElementTree.fromstring(markup).findall(f".//*[@class='{style}']")


def test_columns_are_as_tall_as_their_values():
    chart = column_chart([("1", 2), ("2", 0), ("3", 8)], "Ratings")
    short, tall = (float(bar.get("height")) for bar in find(chart, "chart-bar"))
    assert tall == 4 * short
    assert ElementTree.fromstring(chart).get("aria-label") == "Ratings. 1: 2; 2: 0; 3: 8"


def test_crowded_column_labels_are_thinned():
    chart = column_chart([(f"{year}s", 1) for year in range(1900, 2030, 10)], "Decades")
    labels = [label.text for label in find(chart, "chart-label")]
    assert labels == [f"{year}s" for year in range(1900, 2030, 20)]


def test_bars_leave_room_for_their_intervals():
    chart = bar_chart([("A", 10, 5, 20), ("B", 4)], "Arms", unit="%")
    assert [bar.get("width") for bar in find(chart, "chart-bar")] == ["50.00%", "20.00%"]
    (whisker,) = find(chart, "chart-whisker")
    assert (whisker.get("x1"), whisker.get("x2")) == ("25.00%", "100.00%")
    assert [value.text for value in find(chart, "chart-value")] == ["10% (5–20)", "4%"]


def test_a_line_chart_has_a_table_of_its_figures():
    series = {"graph": [(10, 0.2, 0.1, 0.3), (5, 0.1)], "popular": [(5, 0.05), (10, None)]}
    chart = line_chart(series, "F", x_label="Known", decimals=2)
    rows = [[cell.text for cell in row] for row in ElementTree.fromstring(chart).iter("tr")]
    assert rows == [
        ["Known", "graph", "popular"],
        ["5", "0.10", "0.05"],
        ["10", "0.20 (0.10–0.30)", "–"],
    ]
    assert len(find(chart, "chart-band")) == 1


@given(st.lists(st.floats(-1e9, 1e9) | st.just(float("nan")), min_size=1, max_size=8))
def test_every_point_lies_inside_the_plot(values):
    chart = line_chart({"a": [(-1, 0.0), *enumerate(values)]}, "Title")
    dots = list(ElementTree.fromstring(chart).iter("circle"))
    assert dots
    assert all(0 <= float(dot.get("cy")) <= 200 for dot in dots)


@pytest.mark.parametrize(
    "draw", [column_chart, bar_chart, lambda rows, title: line_chart({HOSTILE: rows}, title)]
)
def test_text_stays_text_and_nothing_is_drawn_of_nothing(draw):
    chart = draw([(HOSTILE, 1)], HOSTILE)
    assert "<script" not in chart
    assert "style=" not in chart
    assert HOSTILE in "".join(ElementTree.fromstring(chart).itertext())
    assert draw([], "Title") == ""


def test_readings_follow_the_language_and_coordinates_do_not():
    with translation.override("vi"):
        chart = bar_chart([("A", 0.5), ("B", 0.8)], "Title", decimals=1)
    assert find(chart, "chart-value")[0].text == "0,5"
    assert find(chart, "chart-bar")[0].get("width") == "62.50%"
