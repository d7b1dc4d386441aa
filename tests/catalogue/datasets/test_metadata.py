import pytest
from django.core.management import CommandError

from movierec.movies.models import Movie
from movierec.movies.queries import facts_of


@pytest.fixture
def describe(run, release, tmp_path):
    run("import_dataset", release(links_csv="movieId,imdbId\n1,133093\n2,2\n3,3\n"))

    def with_file(text, *options):
        (path := tmp_path / "metadata.csv").write_text(text, "utf-8")
        return run("import_metadata", path, *options)

    return with_file


def matrix():
    (facts,) = facts_of([Movie.objects.get(title="The Matrix").pk]).values()
    return facts


@pytest.mark.parametrize(
    "text",
    [
        'movieId,directors,cast,runtime,plot\n1,Lana|Lilly,"Sam Davis, Jr.|Keanu",136,A hacker.',
        "imdbId;Director;Actors;Runtime;Plot\ntt0133093;Lana, Lilly;Sam Davis, Jr., Keanu;136 min;A hacker.",  # noqa: E501
    ],
)
def test_metadata_is_keyed_by_either_id(describe, text):
    assert "Found 1 films, changed 1." in describe(text)
    assert (matrix().runtime, matrix().plot) == (136, "A hacker.")
    assert matrix().features == {
        "genre": ("Action", "Sci-Fi"),
        "director": ("Lana", "Lilly"),
        "cast": ("Sam Davis, Jr.", "Keanu"),
    }
    assert "changed 0" in describe(text)


def test_an_empty_cell_changes_nothing_and_a_full_one_corrects(describe):
    describe("movieId,directors,runtime\n1,Someone,136")
    describe("movieId,directors,runtime\n1,Lana,N/A")
    assert (matrix().runtime, matrix().features["director"]) == (136, ("Lana",))


def test_bad_rows_are_reported(describe):
    report = describe("movieId,runtime\n99,100\n2,long\n1,136")
    assert "metadata.csv, line 2: Film 99 is not in the catalogue" in report
    assert "metadata.csv, line 3: “long” is not a number" in report
    assert matrix().runtime == 136


def test_with_several_data_sets_it_has_to_be_told_which(describe, run, release):
    run("import_dataset", release("other", movies_csv="movieId,title\n1,Heat (1995)"))
    with pytest.raises(CommandError, match="--dataset: small, other"):
        describe("movieId,runtime\n1,170")
    describe("movieId,runtime\n1,170", "--dataset", "other")
    assert (Movie.objects.get(title="Heat").runtime, matrix().runtime) == (170, None)


@pytest.mark.parametrize("witness", ["imdbId", "title"])
def test_a_file_for_another_release_is_refused(describe, witness):
    with pytest.raises(CommandError, match="another release"):
        describe(f"movieId,{witness},runtime\n1,11,90\n2,12,90\n3,13,90")
    assert matrix().runtime is None
