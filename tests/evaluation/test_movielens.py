import pytest

from filtering.evaluation import movielens
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError

FILMS = "movieId,title,genres\n9,Low Tide (1999),Drama\n4,Moth,Horror|Drama\n"


def release(folder, *ratings):
    (folder / "movies.csv").write_text(FILMS)
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return folder


def test_films_are_in_order_of_id_with_their_metadata(tmp_path):
    metadata = tmp_path / "people.csv"
    metadata.write_text("movieId,directors,plot\n9,Ana Ruiz,The harbour\n77,Nobody,Lost\n")
    data = movielens.load(release(tmp_path, "20,9,4.5,100", "3,4,1,200"), metadata)
    assert data.histories.matrix().toarray().tolist() == [[1, 0], [0, 4.5]]
    assert data.histories.times.tolist() == [200, 100]
    assert data.content.years.tolist() == [0, 1999]
    kinds = [data.content.kinds[row > 0].tolist() for row in data.content.features.toarray()]
    assert kinds == [["genre", "genre"], ["decade", "director", "genre", "word"]]


@pytest.mark.parametrize("step", [1, -1])
def test_the_later_of_two_ratings_stands_and_bad_rows_are_noted(tmp_path, step):
    rows, problems = ["1,9,2,300", "1,9,5,100", "1,4,3,50", "1,77,3,50"][::step], Problems()
    data = movielens.load(release(tmp_path, *rows), problems=problems)
    assert data.histories.stars.tolist() == [3, 2]
    assert problems.count == 1


def test_a_release_without_ratings_is_refused(tmp_path):
    with pytest.raises(FileError, match="no ratings"):
        movielens.load(release(tmp_path))
