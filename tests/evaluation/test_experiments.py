import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy import stats

from filtering.engine.baselines.knn import ItemKnn
from filtering.engine.baselines.popular import Popular
from filtering.engine.thesis.graph import Graph
from filtering.evaluation import protocols, splits
from filtering.evaluation.experiments import EXPERIMENTS, run_experiments, thinned
from filtering.evaluation.figures import EvaluationReport
from tests.engine.sites import site, tasteful_site

DATA = tasteful_site(members=40, films=70)


def run(names, data=DATA, max_raters=100, **options):
    return run_experiments(data, names, max_raters=max_raters, **options)


@pytest.mark.parametrize("name", [name for name, each in EXPERIMENTS.items() if not each.rivals])
def test_each_experiment_measures_all_that_it_names(name):
    experiment, shares = EXPERIMENTS[name], []
    report = run([name], progress=lambda stage, share: shares.append(share))
    assert [figure[1:4] for figure in report.figures] == [
        (setting, model, metric)
        for setting in experiment.splitters
        for model in experiment.models
        for metric in experiment.metrics
    ]
    assert all(figure.low <= figure.value <= figure.high for figure in report.figures)
    assert shares == sorted(shares)
    assert (
        EvaluationReport.from_json(json.loads(json.dumps(asdict(report), allow_nan=False)))
        == report
    )


def test_models_are_tested_in_pairs_against_the_first():
    report = run(["ranking"], models=["graph", "popular", "graph"], seed=3)
    first, second = (figure for figure in report.figures if figure.metric == "f@10")
    graph, popular = (
        protocols.run(kind, splits.undated(DATA, 3)).per_member["f@10"] for kind in (Graph, Popular)
    )
    assert (first.against, first.p_value, second.against) == ("", None, "graph")
    assert second.value == pytest.approx(popular.mean())
    assert second.p_value == pytest.approx(stats.ttest_rel(graph, popular).pvalue)


def test_thinning_keeps_the_held_out_ratings_and_nests_the_rest():
    thin, full = (thinned(DATA, 0, percent) for percent in (25, 75))
    assert (thin.held_out.matrix() != full.held_out.matrix()).nnz == 0
    few, many = (split.train.histories.matrix().toarray() for split in (thin, full))
    assert (few[few > 0] == many[few > 0]).all()
    assert np.count_nonzero(few) / np.count_nonzero(many) == pytest.approx(1 / 3, abs=0.06)


def test_a_large_site_is_sampled():
    assert run(["undated"], models=["popular"], max_raters=15).raters == 15


def test_a_method_that_does_not_fit_is_left_out_with_its_reason(monkeypatch):
    monkeypatch.setattr(ItemKnn, "memory_needed", lambda data: 2**50)
    report = run(["ranking"], models=["item-knn", "graph", "popular"])
    assert {figure[2::5] for figure in report.figures} == {("graph", ""), ("popular", "graph")}
    assert "GiB" in report.left_out["item-knn"]


@pytest.mark.parametrize("stars", [np.zeros((0, 0)), [[5, 4, 5, 4]], [[5, 1, 0], [4, 4, 4]]])
def test_tiny_sites_give_few_figures_and_no_error(stars):
    report = run(list(EXPERIMENTS), data=site(stars))
    assert "few-ratings" not in {figure.experiment for figure in report.figures}
    json.dumps(asdict(report), allow_nan=False)
