import numpy as np
import pytest
from scipy import stats

from filtering.evaluation.significance import Arm, lead_of, paired_p_value


def simulated_arm(rng, members, keenness=1.0):
    """Members differ widely in how much they are shown, and in how readily they take it."""
    shown = np.ceil(rng.lognormal(3, 0.8, members))
    chances = np.minimum(keenness * rng.beta(0.7, 8, members), 1)
    return Arm(shown, rng.binomial(shown.astype(int), chances).astype(float))


def test_the_paired_test_is_students():
    first, second = np.random.default_rng(0).normal(size=(2, 25))
    assert paired_p_value(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)


def test_the_paired_test_without_variation():
    values = np.arange(5.0)
    assert paired_p_value(values, values) == 1
    assert paired_p_value(values, values + 1) == 0
    assert np.isnan(paired_p_value(values[:1], values[:1]))


def test_with_equal_showings_the_interval_is_welchs():
    rng = np.random.default_rng(0)
    a, b = (Arm(np.full(n, 20.0), rng.binomial(20, 0.2, n).astype(float)) for n in (40, 70))
    expected = stats.ttest_ind(b.taken / 20, a.taken / 20, equal_var=False).confidence_interval()
    assert lead_of(b, a)[1:] == pytest.approx(expected)


@pytest.mark.parametrize("members", [30, 300])
def test_an_a_a_test_finds_a_difference_about_one_time_in_twenty(members):
    rng = np.random.default_rng(members)
    leads = [lead_of(simulated_arm(rng, members), simulated_arm(rng, members)) for _ in range(2000)]
    assert 0.035 < np.mean([not lead.low <= 0 <= lead.high for lead in leads]) < 0.07


def test_a_real_difference_is_found():
    rng = np.random.default_rng(0)
    assert lead_of(simulated_arm(rng, 500, keenness=1.6), simulated_arm(rng, 500)).low > 0


def test_too_little_data():
    rng = np.random.default_rng(0)
    assert lead_of(simulated_arm(rng, 29), simulated_arm(rng, 500)) is None
    assert lead_of(simulated_arm(rng, 99, 0.001), simulated_arm(rng, 99, 0.001)) is None
