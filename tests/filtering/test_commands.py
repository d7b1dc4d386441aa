import csv
import io
import random

import pytest
from django.core.management import CommandError, call_command

from filtering.queries import recommend
from movierec.catalogue.datasets.models import DatasetFilm, DatasetRater
from movierec.ratings.services import rate

UNRATED_HORROR, UNRATED_COMEDY = 130, 131


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out, stderr=io.StringIO())
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def write_release(folder, shuffle=0):
    """Even raters love the even films, which are horror; odd raters the comedies."""
    folder.mkdir()
    genres = ["Horror", "Comedy"]
    films = [f"{n},Film {n} (1990),{genres[n % 2]}" for n in range(100, 132)]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *films]))
    draw = random.Random(0)
    ratings = [
        f"{rater},{film},{5 if loved else 2},{1_000_000 + draw.randrange(3)}"
        for rater in range(500, 540)
        for film in range(100, 130)
        for loved in [rater % 2 == film % 2]
        if draw.random() < (0.6 if loved else 0.15)
    ]
    random.Random(shuffle).shuffle(ratings)
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return str(folder)


@pytest.fixture
def release(db, tmp_path):
    run("import_dataset", write_release(tmp_path / "first"))
    run("train")


def test_the_export_is_the_ranking_that_the_site_shows(release, alice):
    films = dict(DatasetFilm.objects.values_list("movie_id", "source_id"))
    rate(user=alice, movie=DatasetFilm.objects.get(source_id=100).movie, stars=5)
    rows = run("export_recommendations", "--top", "5")
    assert len(rows) == 41 * 5
    for label, user in [("503", DatasetRater.objects.get(source_id=503).user), ("alice", alice)]:
        assert [(row["movieId"], row["rank"]) for row in rows if row["userId"] == label] == [
            (str(films[item.movie.pk]), str(item.rank)) for item in recommend(user, limit=5).items
        ]


def test_row_order_does_not_matter(release, tmp_path):
    before = run("export_recommendations")
    run("remove_dataset", "first")
    run("import_dataset", write_release(tmp_path / "second", shuffle=1))
    run("train")
    assert run("export_recommendations") == before


def test_predict_gives_a_row_for_every_pair(release, tmp_path):
    pairs = [("500", UNRATED_HORROR), ("500", UNRATED_COMEDY), ("nobody", 100), ("500", 999)]
    path = tmp_path / "pairs.csv"
    path.write_text("Pairs\n\nUser ID;Movie ID\n" + "".join(f"{u};{m}.0\n" for u, m in pairs))
    horror, comedy, _, unknown = rows = run("predict", str(path))
    assert [(row["userId"], int(row["movieId"])) for row in rows] == pairs
    assert all(0.5 <= float(row["predicted_rating"]) <= 5 for row in rows)
    assert float(horror["score"]) > float(comedy["score"]) > float(unknown["score"])


@pytest.mark.parametrize(
    ("text", "message"), [("a,b\n1,2", "no header"), ("userId,movieId\n500,100\n500,", "line 3")]
)
def test_predict_names_what_is_wrong(release, tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(CommandError, match=message):
        run("predict", str(tmp_path / "pairs.csv"))


def test_several_data_sets_need_a_name(release, tmp_path):
    run("import_dataset", write_release(tmp_path / "second"), "--name", "second")
    with pytest.raises(CommandError, match="first, second"):
        run("export_recommendations")
    assert len(run("export_recommendations", "--dataset", "second", "--top", "1")) == 40


def test_without_a_model_the_message_says_what_to_do(db):
    with pytest.raises(CommandError, match="movierec train"):
        run("export_recommendations")
