import pytest

from filtering.engine.registry import MODELS, model_class
from filtering.evaluation.ordering import judge_ordering
from filtering.evaluation.splits import undated
from tests.engine.sites import tasteful_site


@pytest.mark.parametrize("name", MODELS)
def test_every_method_puts_held_out_likes_above_dislikes(name):
    split = undated(tasteful_site(members=100, films=80), seed=0)
    result = judge_ordering(model_class(name).fit(split.train), split)
    assert result.figures["auc"].low > 0.5
