"""Cut everyone's history at one date, so that a model can be tried on what came after it."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import UNKNOWN_TIME, Floats, Histories, Ints, Mask, TrainingData

HIT_STARS = 4
FEWEST_KNOWN = 5  # A person is tested only if they have this many ratings before the cut.
FEWEST_PEOPLE = 5
MOST_PEOPLE = 2000
NEWCOMERS_SHARE = 0.3
MOST_NEWCOMERS = 200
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


def without(histories: Histories, hidden: Mask) -> Histories:
    """The histories less some ratings, and less the actions on those films that would show them."""
    implicit, gone = histories.implicit, histories.where(hidden)
    if implicit:
        acted, rated = [
            part.members * np.int64(gone.n_films) + part.films for part in (implicit, gone)
        ]
        implicit = implicit.where(~np.isin(acted, rated))
    return replace(histories.where(~hidden), implicit=implicit)


def start_of(year: int) -> int:
    return int(datetime(year, 1, 1, tzinfo=UTC).timestamp())


def hold_out(data: TrainingData, share: float = 0.15) -> Holdout | None:
    """Hide the latest `share` of the ratings, or return None if nobody could then be tested.

    The date is taken from the members' own ratings if that leaves enough people to test, and
    otherwise from everyone's. Where dates can't do that either, a random share is hidden.
    """
    histories = data.histories
    dated = histories.times != UNKNOWN_TIME
    for chosen in (dated & data.members[histories.members], dated):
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
    released = content.years <= datetime.fromtimestamp(time, UTC).year
    # A model takes its idea of "new" from the catalogue, so later films must lose their years.
    content = replace(content, years=content.years * released)
    train = replace(data, histories=before(histories, time), content=content)
    return _holdout(train, histories.where(histories.times >= time), released)


def at_random(data: TrainingData, share: float, seed: int = 0) -> Holdout:
    """Hide a random share of the ratings. Some people keep only a few, as if they were new."""
    histories, rng = data.histories, np.random.default_rng(seed)
    tested = np.clip(len(histories), 1, MOST_PEOPLE)
    is_new = rng.random(len(histories)) < min(NEWCOMERS_SHARE, MOST_NEWCOMERS / tested)
    shares = np.where(is_new, 1 - (FEWEST_KNOWN + 1) / np.maximum(histories.counts, 1), share)
    # Those who won't be tested keep all their ratings, so that the model is nearly the whole one.
    shares[_in_turn(data, np.arange(len(histories)))[MOST_PEOPLE:]] = 0
    hidden = rng.random(len(histories.films)) < shares[histories.members]
    train = replace(data, histories=without(histories, hidden))
    return _holdout(train, histories.where(hidden), np.ones(histories.n_films, dtype=bool))


def _in_turn(data: TrainingData, rows: Ints) -> Ints:
    """These rows in the order in which they are tested: the members first, each group shuffled."""
    draw = np.random.default_rng(1).random(len(data.histories)) - data.members
    return rows[np.argsort(draw[rows])]


def _holdout(train: TrainingData, hidden: Histories, allowed: Mask) -> Holdout:
    hits = hidden.where((hidden.stars >= HIT_STARS) & allowed[hidden.films])
    rows = np.flatnonzero((hits.counts > 0) & (train.histories.counts >= FEWEST_KNOWN))
    rows = np.sort(_in_turn(train, rows)[:MOST_PEOPLE])
    members = train.members[rows]
    weight = MEMBERS_SHARE / (1 - MEMBERS_SHARE) * np.sum(~members) / max(members.sum(), 1)
    weights = np.where(members, np.clip(weight, 1, MEMBER_WEIGHT_LIMIT), 1).astype(np.float32)
    return Holdout(train, rows, hits.take(rows), weights, allowed)
