"""Cut everyone's history at one date, so that a model can be tried on what came after it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import UNKNOWN_TIME, Floats, Histories, Ints, Mask, TrainingData

HIT_STARS = 4
FEWEST_KNOWN = 5  # A person is tested only if they have this many ratings before the cut.
FEWEST_PEOPLE = 5
MOST_PEOPLE = 1000
MEMBERS_SHARE = 0.8  # The site's own members get at least this share of the total weight.
MEMBER_WEIGHT_LIMIT = 50.0


class Holdout(NamedTuple):
    """Training data without some ratings, and the people on whom to test a model of it."""

    train: TrainingData  # It has the same rows and columns as the whole data.
    rows: Ints  # the people to test, in ascending order
    hits: Histories  # for each of `rows`, the hidden films that they liked
    weights: Floats  # for each of `rows`, how much they count
    allowed: Mask  # the films that had come out by the cut


def before(histories: Histories, time: int) -> Histories:
    """The histories as they stood at `time`. Whatever has no time counts as earlier."""
    implicit, unlisted = histories.implicit, histories.unlisted
    return replace(
        histories.where(histories.times < time),
        implicit=implicit and implicit.where(implicit.times < time),
        unlisted=unlisted and unlisted._replace(histories=before(unlisted.histories, time)),
    )


def hold_out(data: TrainingData, share: float = 0.15) -> Holdout | None:
    """Hide the latest `share` of the ratings, or return None if nobody could then be tested.

    The date is taken from the members' own ratings if that leaves enough people to test, and
    otherwise from everyone's. Where dates can't do that either, a random share is hidden.
    """
    histories = data.histories
    dated = histories.times != UNKNOWN_TIME
    own = [] if data.is_member is None else [dated & data.is_member[histories.members]]
    for chosen in (*own, dated):
        if chosen.any():
            time = int(np.quantile(histories.times[chosen], 1 - share, method="higher"))
            holdout = at_date(data, time)
            if len(holdout.rows) >= FEWEST_PEOPLE:
                return holdout
    holdout = at_random(data, share)
    return holdout if len(holdout.rows) else None


def at_date(data: TrainingData, time: int) -> Holdout:
    """Hide all that happened from `time` on, and the films of later years."""
    histories, content = data.histories, data.content
    released = content.years <= np.datetime64(time, "s").astype("datetime64[Y]").astype(int) + 1970
    # A model takes its idea of "new" from the catalogue, so later films must lose their years.
    content = replace(content, years=content.years * released)
    train = replace(data, histories=before(histories, time), content=content)
    return _holdout(train, histories.where(histories.times >= time), released)


def at_random(data: TrainingData, share: float, seed: int = 0) -> Holdout:
    histories = data.histories
    hidden = np.random.default_rng(seed).random(len(histories.films)) < share
    # The viewing of a film would give away its hidden rating.
    train = replace(data, histories=replace(histories.where(~hidden), implicit=None))
    return _holdout(train, histories.where(hidden), np.ones(histories.n_films, dtype=bool))


def _holdout(train: TrainingData, hidden: Histories, allowed: Mask) -> Holdout:
    hits = hidden.where((hidden.stars >= HIT_STARS) & allowed[hidden.films])
    rows = np.flatnonzero((hits.counts > 0) & (train.histories.counts >= FEWEST_KNOWN))
    is_member = np.ones(len(hidden), dtype=bool) if train.is_member is None else train.is_member
    # The draw goes by row, so successive runs test mostly the same people, and members come first.
    draw = np.random.default_rng(0).random(len(hidden)) - is_member
    rows = np.sort(rows[np.argsort(draw[rows])[:MOST_PEOPLE]])
    members = is_member[rows]
    weight = MEMBERS_SHARE / (1 - MEMBERS_SHARE) * np.sum(~members) / max(members.sum(), 1)
    weights = np.where(members, np.clip(weight, 1, MEMBER_WEIGHT_LIMIT), 1).astype(np.float32)
    return Holdout(train, rows, hits.take(rows), weights, allowed)
