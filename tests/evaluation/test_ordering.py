import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from filtering.engine.registry import MODELS, model_class
from filtering.evaluation.ordering import auc, judge_ordering
from filtering.evaluation.splits import undated
from tests.engine.sites import tasteful_site

scores = st.lists(st.integers(0, 5), min_size=1, max_size=8)


@given(scores, scores)
def test_auc_counts_pairs(liked, disliked):
    pairs = [(np.sign(a - b) + 1) / 2 for a in liked for b in disliked]
    assert auc(np.array(liked), np.array(disliked)) == pytest.approx(np.mean(pairs))


@pytest.mark.parametrize("name", MODELS)
def test_every_method_puts_held_out_likes_above_dislikes(name):
    split = undated(tasteful_site(members=100, films=80), seed=0)
    result = judge_ordering(model_class(name).fit(split.train), split)
    assert result.figures["auc"].low > 0.5
