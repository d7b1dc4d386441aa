"""The experiments of the thesis on opinion mining. Intervals are over the held-out sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from movierec.opinions.engine.corpus import Labelled
from movierec.opinions.engine.cotraining import TASKS, UNLABELLED, Task, co_train
from movierec.opinions.engine.features import Features, Views, rows_of, with_intercept
from movierec.opinions.engine.metrics import MeanEstimate, mean_interval
from movierec.opinions.engine.vocabulary import Floats, Ints

LABELLED_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
DRAWS = 3


class Result(NamedTuple):
    task: str
    experiment: str
    method: str
    accuracy: MeanEstimate
    gain: MeanEstimate | None = None  # over supervised learning from the same labels, paired


def run_experiments(
    features: Features, corpus: Mapping[str, Labelled], seed: int = 0
) -> Iterator[Result]:
    for task in TASKS:
        sentences = corpus[task.name]
        views = features.views(sentences.texts)
        yield from _feature_sets(task, features, sentences, views)
        yield from _learners(task, sentences, views, np.random.default_rng(seed))


def _feature_sets(
    task: Task, features: Features, sentences: Labelled, views: Views
) -> Iterator[Result]:
    tokens = features.lexicon.vocabulary.encode(sentences.texts)
    sets = {
        "TF-IDF": {"words": views["words"]},
        "lexicon scores": {"lexicon": with_intercept(features.lexicon_scores(tokens))},
        "parts of speech": {"lexicon": with_intercept(features.parts_of_speech(tokens))},
        "all three": {name: views[name] for name in ("words", "lexicon")},
    }
    if "encoder" in views:
        sets |= {"encoder": {"encoder": views["encoder"]}, "all four": views}
    learning = ~sentences.held_out
    for name, chosen in sets.items():
        weights = co_train(task, rows_of(chosen, learning), sentences.labels[learning])
        right = _right(task, weights, chosen, sentences)
        yield Result(task.name, "feature sets", name, mean_interval(right))


def _learners(
    task: Task, sentences: Labelled, views: Views, rng: np.random.Generator
) -> Iterator[Result]:
    learning = rows_of(views, ~sentences.held_out)
    truth = sentences.labels[~sentences.held_out]

    def supervised(labels: Ints) -> dict[str, Floats]:
        given = labels != UNLABELLED
        return co_train(task, rows_of(learning, given), labels[given])

    def self_trained(labels: Ints) -> dict[str, Floats]:
        """Each view's SVM labels sentences for itself alone."""
        return {name: co_train(task, {name: learning[name]}, labels)[name] for name in learning}

    learners: dict[str, Callable[[Ints], dict[str, Floats]]] = {
        "supervised": supervised,
        "self-trained": self_trained,
        "co-trained": lambda labels: co_train(task, learning, labels),
    }
    orders = [rng.permutation(len(truth)) for _ in range(DRAWS)]
    for share in LABELLED_SHARES:
        # The share is of all the sentences, held-out ones included, as in the thesis.
        count = round(share * len(sentences.labels))
        draws = [np.where(order < count, truth, UNLABELLED) for order in orders]
        right = {
            name: np.mean([_right(task, learn(each), views, sentences) for each in draws], axis=0)
            for name, learn in learners.items()
        }
        for name, values in right.items():
            gain = None if name == "supervised" else mean_interval(values - right["supervised"])
            yield Result(task.name, f"{share:.0%} labelled", name, mean_interval(values), gain)


def _right(task: Task, weights: dict[str, Floats], views: Views, sentences: Labelled) -> Floats:
    margins = task.margins(weights, rows_of(views, sentences.held_out))
    return (margins.argmax(axis=1) == sentences.labels[sentences.held_out]).astype(float)
