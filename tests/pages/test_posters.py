import re
from pathlib import Path

from django.contrib.staticfiles import finders
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from movierec.movies.models import Movie
from movierec.pages.posters import ANY_MOOD, MOODS
from tests.pages.rendering import rendered


def poster(movie):
    return rendered('{% include "ui/film.html#poster" %}', movie=movie)


def classes(movie):
    return re.match(r'<span class="poster ([^"]*)"', poster(movie))[1]


def test_a_poster_is_the_same_in_every_process_and_on_every_site():
    alien = Movie(title="Alien", year=1979, genres=["Horror", "Sci-Fi"])
    assert classes(alien) == "hue-1 motif-5 type-3 layout-1 size-0"


def test_posters_of_one_genre_vary():
    drawn = {classes(Movie(title=f"Film {n}", genres=["Drama"])) for n in range(100)}
    assert len(drawn) > 90


def test_every_palette_and_motif_is_in_the_style_sheet():
    sheet = Path(finders.find("css/posters.css")).read_text()
    defined = set(re.findall(r"\.((?:hue|motif)-\d+)", sheet))
    moods = [*MOODS.values(), ANY_MOOD]
    used = {f"hue-{n}" for hues, _, _ in moods for n in hues}
    used |= {f"motif-{n}" for _, motifs, _ in moods for n in motifs}
    assert used == defined


@given(st.text(max_size=300))
def test_any_title_gets_a_poster(title):
    assert re.findall(r"<(\w+)", poster(Movie(title=title))) == ["span", "i", "span", "b", "small"]


def test_a_real_poster_is_laid_over_the_drawing():
    movie = Movie(title="Alien", tmdb_poster="/alien.jpg", tmdb_fetched_at=timezone.now())
    assert '<img src="https://image.tmdb.org/t/p/w500/alien.jpg"' in poster(movie)
