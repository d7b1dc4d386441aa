"""How much each signal counts, by the length of a member's history and whether it has an order."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from filtering.engine.core.data import Floats, Ints
from filtering.engine.hybrid.algebra import floats

LENGTHS = (5, 20, 80, 320)  # a signal has a weight at each, and is interpolated between them
# The built-in weights, written by benchmarks/accuracy_defaults.py. Only the head's are tuned.
BUILT_IN = Path(__file__).with_name("weights.json")
HEAD, TAIL = (json.loads(BUILT_IN.read_text())[part] for part in ("head", "tail"))
SIGNALS = list(HEAD)
# These have no weight for a member whose ratings have no order.
ORDERED = {
    *("latest audience", "recent audience", "recent era", "recent taste"),
    *("next", "last", "ahead", "behind", "vogue"),
}
# For a member who has liked nothing yet: popular, well-liked films, unlike those they dislike.
STRANGER = {
    "fame": 1.0,
    "quality": 1.5,
    "promise": 1.0,
    "aversion": -3.0,
    "dislikes": -0.3,
    "muted": -3.0,
    "links": 0.5,
    "quirk": 0.002,
}
# People go on watching kinds of film that they rate badly, so learning would turn dislikes into
# recommendations. These bounds keep dislikes pushing down, and likes and links pulling up.
FIXED = {"aversion", "dislikes", "muted", "quirk"}
LOWEST = {
    "likes": 0.05,
    "verdicts": 0.0,
    "features": 0.05,
    "opinion": 0.0,
    "stars": 0.2,
    "surprise": 0.0,
    "links": 0.1,
    "kin": 1.0,
}
# Weights are learned on folds, whose thinner histories undersell the taste edges. By length:
TASTE_BONUS = (0, 0.3, 0.45, 0.65)

Weights = dict[str, Floats]  # by signal, members × 1


def mix_table(tuned: Mapping[str, Sequence[float]]) -> Floats:
    """signals × cases: the built-in weights, less those that tuning has replaced."""
    return floats([tuned.get(signal, HEAD[signal]) for signal in SIGNALS])


def final_mix(tuned: Mapping[str, Sequence[float]]) -> Floats:
    """The table for a model trained on all the ratings."""
    table = mix_table(tuned)
    table[[SIGNALS.index("likes"), SIGNALS.index("others")]] += np.tile(TASTE_BONUS, 2)
    return table


def cases(counts: Ints, orderliness: Floats) -> Floats:
    """members × cases: each member as a blend of the lengths, without an order and with one."""
    lengths = by_length(counts)
    return np.hstack([lengths * (1 - orderliness[:, None]), lengths * orderliness[:, None]])


def head_weights(table: Floats, counts: Ints, orderliness: Floats) -> Weights:
    return _or_stranger(SIGNALS, cases(counts, orderliness) @ table.T, counts)


def tail_weights(counts: Ints) -> Weights:
    return _or_stranger(list(TAIL), by_length(counts) @ floats(list(TAIL.values())).T, counts)


def by_length(counts: Ints) -> Floats:
    lengths = np.log(np.maximum(counts, 1))
    return floats([np.interp(lengths, np.log(LENGTHS), one) for one in np.eye(len(LENGTHS))]).T


def _or_stranger(signals: list[str], weights: Floats, counts: Ints) -> Weights:
    weights[counts == 0] = [STRANGER.get(signal, 0) for signal in signals]
    return {signal: weights[:, [column]] for column, signal in enumerate(signals)}
