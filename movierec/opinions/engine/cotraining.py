"""Co-training (Blum and Mitchell, 1998). With one view, it is self-training."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from movierec.opinions.engine.features import Views
from movierec.opinions.engine.svm import Matrix, fit_svm
from movierec.opinions.engine.vocabulary import Floats, Ints

Weights = dict[str, Floats]  # features × classes, for each view

UNLABELLED = -1
ROUNDS = 4
POOL_SHARE = 0.5  # how much of the unlabelled pool gets a label by the last round
GUESS_COST = 0.3  # what a guessed label counts for, beside a given one


@dataclass(frozen=True)
class Task:
    """A classification of sentences. Its numbers were chosen by cross-validation."""

    name: str
    classes: tuple[str, ...]
    costs: Mapping[str, float]  # the SVM's C for each view
    votes: Mapping[str, float]  # each view's say in the result

    def margins(self, weights: Weights, views: Views) -> Floats:
        """sentences × classes: the weighted mean of the views' margins."""
        total = sum(self.votes[name] * (views[name] @ weights[name]) for name in views)
        return np.asarray(total) / sum(self.votes[name] for name in views)


SUBJECTIVITY = Task(
    "subjectivity",
    ("objective", "subjective"),
    costs={"words": 1, "lexicon": 1, "encoder": 1},
    votes={"words": 1, "lexicon": 0.5, "encoder": 1},
)
POLARITY = Task(
    "polarity",
    ("negative", "neutral", "positive"),
    costs={"words": 0.3, "lexicon": 1, "encoder": 0.5},
    votes={"words": 1, "lexicon": 1, "encoder": 1},
)
TASKS = (SUBJECTIVITY, POLARITY)


def co_train(
    task: Task,
    views: Views,
    labels: Ints,
    *,
    prior: Weights | None = None,
    trust: float | Floats = 1,
) -> Weights:
    """Train an SVM on each view of the sentences, of which some are UNLABELLED.

    In each round, each SVM labels the sentences that it is surest of, in the proportions of the
    given labels, and then all learn again. `trust` scales the cost of all rows or of each.
    """
    given, labels = labels != UNLABELLED, labels.copy()
    n_classes = len(task.classes)
    shares = np.bincount(labels[given], minlength=n_classes) / max(1, given.sum())
    quotas = np.ceil(shares * POOL_SHARE * (~given).sum() / (ROUNDS * len(views)))

    def fit() -> Weights:
        rows = np.flatnonzero(labels != UNLABELLED)
        costs = (trust * np.where(given, 1, GUESS_COST))[rows]
        return {
            name: fit_svm(
                matrix[rows],
                labels[rows],
                n_classes,
                task.costs[name] * costs,
                prior[name] if prior else None,
            )
            for name, matrix in views.items()
        }

    weights = fit()
    for _ in range(ROUNDS if quotas.any() else 0):
        for name, matrix in views.items():
            pool = np.flatnonzero(labels == UNLABELLED)
            margins = matrix[pool] @ weights[name]
            guesses = margins.argmax(axis=1)
            lead = np.diff(np.sort(margins, axis=1)[:, -2:], axis=1)[:, 0]
            for label, quota in enumerate(quotas.astype(int)):
                guessed = np.flatnonzero(guesses == label)
                labels[pool[guessed[np.argsort(-lead[guessed])[:quota]]]] = label
        weights = fit()
    return weights


def stacked(first: Views, second: Views) -> Views:
    """The sentences of both, the first's on top."""

    def stack(top: Matrix, bottom: Matrix) -> Matrix:
        if sparse.issparse(top):
            return sparse.vstack([top, bottom], format="csr")
        return np.vstack([top, bottom])

    return {name: stack(first[name], second[name]) for name in first}
