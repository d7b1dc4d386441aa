"""Loading the catalogue from a CSV and from IMDb's files."""

import gzip
from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from movierec.catalogue.datasets.models import Dataset
from movierec.catalogue.enrichment import services
from movierec.catalogue.enrichment.models import EnrichmentJob
from movierec.catalogue.readers import imdb
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.users.queries import site_is_private
from movierec.users.services import set_site_private
from tests.factories import make_movie
from tests.servers import Reply, serving

FILMS = """imdbId,title,year,runtime,writers,votes,averageRating,releaseDate,ageRating
tt0000001,Alien,1979,117,Dan|Ronald,"73,000",8.5,1979-05-25,R
,Heat (1995),,,,,,,
,,2001,,,,,,
,Undated,,,,,,,
tt0000002,Percent,2001,,,,85,,
"""
# Each file's rows, with bars for tabs and a dash for \N.
IMDB = {
    "title.ratings": "tt0000001|8.5|5000 tt0000002|9|9000 tt0000003|6|20 tt0000004|5|9000"
    " tt0000005|9.3|800 tt0000006|5|9 tt0000007|5|30 tt10000001|7|2000 tt100000012|7|5",
    "title.basics": "tt0000001|movie|Alien|Obcy|0|1979|-|117|Horror,Short"
    ' tt0000002|tvEpisode|"Pilot|"Pilot|0|2001|-|-|- tt0000003|movie|Rare|Rare|0|2001|-|-|-'
    " tt0000004|movie|Adult|Adult|1|2001|-|-|- tt0000005|tvMiniSeries|Chernobyl|-|0|2019|-|-|-"
    " tt0000006|short|Chernobyl|-|0|2019|-|-|- tt0000007|short|Amélie's|-|0|2010|-|9|-"
    " tt10000001|movie|Newer|Newer|0|2024|-|-|- tt100000012|movie|Longer|Longer|0|2024|-|-|-",
    "title.crew": "tt0000001|nm0000001|nm0000002,nm0000009 tt10000001|-|-",
    "title.principals": "tt0000001|1|nm10000003|actress tt0000001|2|nm0000001|director",
    "name.basics": "nm0000001|Scott nm0000002|Dan nm10000003|Weaver",
}


def load(source):
    call_command("import_catalogue", str(source))


def film(title):
    (facts,) = facts_of([Movie.objects.get(title=title).pk]).values()
    return facts


def listed():
    return sorted(Movie.objects.listed().values_list("title", flat=True))


@pytest.fixture
def folder(db, tmp_path, monkeypatch):
    monkeypatch.setattr(imdb, "BLOCK", 100)
    for name, rows in IMDB.items():
        lines = [imdb.HEADERS[name].replace(" ", "|"), *rows.split()]
        text = "\n".join(lines).replace("|", "\t").replace("\t-", "\t\\N")
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode()))
    return tmp_path


def test_a_csv_adds_and_describes_films(db, tmp_path, capsys):
    brought = make_movie("alien", 1979, listed=False)
    (path := tmp_path / "films.csv").write_text(FILMS)
    load(path)
    printed = capsys.readouterr()
    assert "Films: 3 (2 new, 0 changed, 1 brought by members)." in printed.out
    assert "line 6: 85 is not an average rating out of 10" in printed.err
    assert film("Percent").outside_rating is None
    alien = film("Alien")
    assert (alien.votes, alien.outside_rating, alien.minimum_age) == (73_000, 8.5, 17)
    assert (alien.release_date, alien.features["writer"]) == (date(1979, 5, 25), ("Dan", "Ronald"))
    assert (Movie.objects.get(title="Alien"), film("Heat").year) == (brought, 1995)
    load(path)
    assert "(0 new, 0 changed" in capsys.readouterr().out
    assert not site_is_private()


def test_a_catalogues_films_outlive_the_data_set_that_brought_them(db, tmp_path):
    dataset = Dataset.objects.create(name="old")
    for number, movie in enumerate([make_movie("Heat", 1995), make_movie("Other", 1995)]):
        dataset.films.create(source_id=number, movie=movie)
    (path := tmp_path / "films.csv").write_text(FILMS)
    load(path)
    call_command("remove_dataset", "old")
    assert listed() == ["Alien", "Heat", "Percent"]


def test_imdb_gives_well_known_films_and_makes_the_site_private(folder):
    load(folder)
    assert listed() == ["Alien", "Newer"]
    alien = film("Alien")
    assert (alien.other_titles, alien.runtime, alien.votes) == (("Obcy",), 117, 5000)
    assert alien.features == {
        **{"genre": ("Horror",), "director": ("Scott",)},
        **{"writer": ("Dan",), "cast": ("Weaver",)},
    }
    assert (alien.sources, site_is_private()) == (("imdb",), True)
    with pytest.raises(ValidationError, match="IMDb"):
        set_site_private(private=False)


def test_imdb_describes_any_film_that_a_member_has(folder):
    make_movie("Rare", 2001, imdb_id=3, listed=False)
    for title, year in [("Chernobyl", 2019), ("Amélie’s", 2011), ("Pilot", 2001)]:
        make_movie(title, year, listed=False)
    load(folder)
    assert listed() == ["Alien", "Amélie's", "Chernobyl", "Newer", "Rare"]
    assert (film("Chernobyl").imdb_id, film("Chernobyl").is_series) == (5, True)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "lacks these files"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "cut short"),
        (lambda path: path.write_bytes(gzip.compress(b"a\tb\n")), "columns"),
    ],
)
def test_a_bad_imdb_file_changes_nothing(folder, spoil, message):
    spoil(folder / "name.basics.tsv.gz")
    with pytest.raises(CommandError, match=message):
        load(folder)
    assert (listed(), site_is_private()) == ([], False)


def test_imdb_is_downloaded_by_a_job(folder, settings, work):
    with serving(lambda request: Reply((folder / request.path[1:]).read_bytes())) as server:
        settings.IMDB_FILES_URL = server.url
        server.first.append(Reply((folder / "title.ratings.tsv.gz").read_bytes(), cut=True))
        for _ in range(2):
            services.update_catalogue(source="imdb")
            work()
    broken, whole = EnrichmentJob.objects.order_by("pk")
    assert "isn’t answering" in broken.error
    assert (whole.state, whole.found, listed()) == ("done", 2, ["Alien", "Newer"])


KEYS = st.builds(
    lambda first, last: b"tt%07d" % (first + last),
    st.sampled_from([0, 10**6, 10**7, 10**8]),
    st.integers(0, 12),
)


@given(st.lists(KEYS), st.sets(KEYS))
def test_the_fast_search_for_lines_agrees_with_a_plain_loop(starts, wanted):
    lines = [key + b"\tx" for key in starts] + [b"", b"tt"]
    found = imdb._Index(wanted).lines_in(b"\n" + b"\n".join(lines) + b"\n")
    assert list(found) == [line for line in lines if line.split(b"\t")[0] in wanted]
