"""The protocols that cut at one date must never show a model what came after it."""

from dataclasses import replace

import numpy as np
import pytest

from filtering.engine.core.data import Action, Histories, ImplicitFeedback, TrainingData
from filtering.engine.core.holdout import at_random, hold_out, start_of
from filtering.evaluation import dated, diaries
from filtering.evaluation.experiments import EXPERIMENTS, run_experiments
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from tests.engine.sites import content_of, tasteful_tables

PEOPLE, MEMBERS, FILMS = 30, 8, 120


def dated_site():
    """Ratings from 2021 to 2023, each with a viewing. The first few people are the members."""
    stars, features = tasteful_tables(members=PEOPLE, films=FILMS, density=0.7)
    people, films = np.nonzero(stars)
    times = np.random.default_rng(0).integers(start_of(2021), start_of(2024), len(films))
    histories = Histories.from_ratings(
        people, films, stars[people, films], times, shape=stars.shape
    )
    viewings = ImplicitFeedback(people, films, np.full(len(films), Action.VIEWING), times)
    content = replace(content_of(features), years=2023 - np.arange(FILMS) // 5)
    return TrainingData(replace(histories, implicit=viewings), content, np.arange(PEOPLE) < MEMBERS)


SITE = dated_site()


@pytest.mark.parametrize(("setting", "raters"), [("alone", 22), ("bare", 0), ("community", 30)])
def test_diaries_score_the_members_on_the_year_after_each_cut(setting, raters):
    cuts = list(dated.diaries(SITE, setting))
    for year, cut in zip((2022, 2023), cuts, strict=True):
        assert len(cut.train.histories) == raters
        assert cut.train.content.years.max() == year - 1
        assert (cut.people < MEMBERS).all()
        for seen in (cut.train.histories, cut.known):
            assert (np.append(seen.times, seen.implicit.times) < start_of(year)).all()
        assert (cut.known.counts >= 20).all()
        assert (cut.hits.counts >= 3).all()
        assert (cut.hits.stars >= 4).all()
        assert start_of(year) <= cut.hits.times.min() <= cut.hits.times.max() < start_of(year + 1)


def test_one_date_trains_on_the_earliest_ratings_of_everyone():
    for share, cut in zip(dated.ONE_DATE_SHARES, dated.one_date(SITE), strict=True):
        trained = cut.train.histories
        assert len(trained.films) / len(SITE.histories.films) == pytest.approx(share, abs=0.01)
        assert max(trained.times.max(), trained.implicit.times.max()) < cut.hits.times.min()


def test_a_perfect_list_scores_one_and_a_rival_gets_its_best_setting():
    def oracle(cut, n):
        perfect = np.argsort(-cut.hits.matrix().toarray())[:, :n]
        return [np.full_like(perfect, -1), perfect]

    assert dated.judge(oracle, dated.one_date(SITE)).figures["ndcg@10"].value == pytest.approx(1)


@pytest.mark.parametrize("name", [name for name, each in EXPERIMENTS.items() if each.rivals])
def test_the_experiments_measure_the_model_and_its_rivals(name):
    figures = run_experiments(SITE, [name], max_raters=100).figures
    assert [figure.model for figure in figures[::2]] == ["hybrid", *EXPERIMENTS[name].rivals]
    assert all(0 <= figure.low <= figure.value <= figure.high <= 1 for figure in figures)


def test_the_holdout_cuts_at_one_date_and_weighs_members_above_other_raters():
    holdout = hold_out(SITE)
    trained = holdout.train.histories
    assert max(trained.times.max(), trained.implicit.times.max()) < holdout.hits.times.min()
    members_weight = holdout.weights[holdout.rows < MEMBERS].sum()
    assert members_weight / holdout.weights.sum() == pytest.approx(0.8)


def test_a_rating_hidden_at_random_does_not_show_through_its_viewing():
    trained = at_random(SITE, 0.3).train.histories
    assert len(trained.implicit.films) == len(trained.films) < len(SITE.histories.films)


def test_diaries_are_read_from_files(tmp_path):
    catalogue, diary = tmp_path / "films.csv", tmp_path / "diary.csv"
    catalogue.write_text("imdbId,year,votes,averageRating\ntt7,2001,900,7.5\ntt9,2020,,\n")
    rows = ["ann,tt7,4.5,2021-03-04", "ann,,3,2021-03-05", "bo,tt9,2,2022-01-01", "bo,tt7,4,May"]
    diary.write_text("\n".join(["person,imdbId,rating,date", *rows]))
    data = diaries.load(catalogue, diary, problems=(problems := Problems()))
    assert data.histories.matrix().toarray().tolist() == [[4.5, 0], [0, 2]]
    assert data.histories.times[1] == start_of(2022)
    np.testing.assert_array_equal(data.content.votes, [900, np.nan])
    assert data.members.all()
    assert problems.count == 1
    diary.write_text("person,film\n")
    with pytest.raises(FileError, match="imdbId"):
        diaries.load(catalogue, diary)
