import csv
import io

import pytest
from django.core.management import CommandError, call_command

from filtering.evaluation.experiments import EXPERIMENTS
from movierec.experiments.kinds import DESCRIPTIONS, GROUPS, Kind
from tests.engine.sites import tasteful_tables


def evaluate(*arguments):
    out = io.StringIO()
    call_command("evaluate", *map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.fixture
def folder(tmp_path):
    stars, _ = tasteful_tables()
    films = [f"{n + 1},Film {n} (1990),{'Drama' if n % 2 else 'Comedy'}" for n in range(30)]
    ratings = [f"{m + 1},{f + 1},{stars[m, f]},0" for m, f in zip(*stars.nonzero(), strict=True)]
    (tmp_path / "movies.csv").write_text("\n".join(["movieId,title,genres", *films]))
    (tmp_path / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return tmp_path


def test_every_experiment_is_offered_and_described():
    assert Kind.values == list(EXPERIMENTS) == list(DESCRIPTIONS)
    assert [*GROUPS["diaries"], "one-date", *GROUPS["protocols"], *GROUPS["thesis"]] == Kind.values


def test_by_default_it_runs_the_protocols_on_the_sites_ratings(site):
    text = evaluate()
    assert "by 60 raters of 36 films" in text
    for expected in (
        "One date",
        "Next films",
        "Unrated films",
        "Top 50",
        "Diversity",
        "RMSE",
        "hybrid",
        "±",
    ):
        assert expected in text
    assert "Sparsity" not in text


def test_a_folder_as_csv(folder):
    text = evaluate(folder, "--experiments", "Ranking,sparsity", "--models", "graph,tfidf", "--csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 2 * (9 + 5 * 3)
    for row in rows:
        assert float(row["low"]) <= float(row["value"]) <= float(row["high"])
        assert (row["against"], bool(row["p_value"])) in {("", False), ("graph", True)}
    assert {row["setting"] for row in rows} == {"", "10", "25", "50", "75", "100"}


def test_diaries_from_files(tmp_path):
    films = [f"tt{n + 1:07},Film {n},{2000 + n % 22},{1000 * (n + 1)}" for n in range(66)]
    ratings = [
        f"{person},tt{n + 1:07},{2 + (n + person) % 4},{2020 + (n >= 40)}-06-01"
        for person in range(3)
        for n in range(60)
    ]
    (tmp_path / "films.csv").write_text("\n".join(["imdbId,title,year,votes", *films]))
    (tmp_path / "diaries.csv").write_text("\n".join(["person,imdbId,rating,date", *ratings]))
    text = evaluate(
        "--diaries", tmp_path / "diaries.csv", "--catalogue", tmp_path / "films.csv", "--csv"
    )
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["experiment"] for row in rows} == set(GROUPS["diaries"])
    assert {"hybrid", "most-votes"} <= {row["model"] for row in rows}
    # An interval from three people is wide, but it stays within what nDCG can be.
    assert all(0 <= float(row["low"]) <= float(row["high"]) <= 1 for row in rows)


def test_a_varied_setting_runs_across_the_table(folder):
    lines = evaluate(folder, "--experiments", "few-ratings", "--models", "popular").splitlines()
    heading = next(line for line in lines if line.strip().startswith("MAE"))
    assert heading.split()[-2:] in (["5", "10"], ["10", "20"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no ratings"),
        (["nowhere"], "nowhere"),
        (["--models", "svd"], "'svd' is not one of hybrid"),
        (["--experiments", "all"], "'all' is not one of diaries"),
        (["--max-raters", "0"], "at least 1"),
        (["--metadata", "films.csv"], "goes with a folder"),
        (["--diaries", "ratings.csv"], "go together"),
        (["--diaries", "ratings.csv", "--catalogue", "nowhere.csv"], "nowhere.csv"),
    ],
)
def test_refusals_name_the_cause(db, arguments, message):
    with pytest.raises(CommandError, match=message):
        evaluate(*arguments)
