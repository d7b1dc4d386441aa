"""Learning the built-in model from nothing."""

from collections.abc import Mapping, Sequence

from movierec.opinions.engine.corpus import Labelled
from movierec.opinions.engine.cotraining import TASKS, co_train
from movierec.opinions.engine.features import Encode, Features
from movierec.opinions.engine.lexicon_building import build_lexicon
from movierec.opinions.engine.model import OpinionModel


def train(
    sentences: Mapping[str, Labelled],
    reviews: Labelled,
    plots: Sequence[str],
    encode: Encode | None = None,
) -> OpinionModel:
    """Nothing that is held out is read.

    There is no unlabelled pool here. With this many labelled sentences, co-training on reviews
    lowered the cross-validated accuracy of both tasks, so it is left to each site's adaptation.
    """
    parts = {name: each.part(held_out=False) for name, each in sentences.items()}
    labelled = [text for texts, _ in parts.values() for text in texts]
    features = Features(build_lexicon(*reviews.part(held_out=False), plots, labelled), encode)
    weights = {}
    for task in TASKS:
        texts, labels = parts[task.name]
        weights[task.name] = co_train(task, features.views(texts), labels)
    return OpinionModel(features, weights)
