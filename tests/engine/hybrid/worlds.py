"""A made-up site with genres, directors and dates."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Content, Histories, ImplicitFeedback, TrainingData
from filtering.engine.hybrid import Hybrid

MEMBERS, FILMS, UNRATED = 300, 420, 20
GENRES, DIRECTORS = 6, 70
HORROR = 0
GENRE_OF = np.arange(FILMS) % GENRES
DIRECTOR_OF = np.arange(FILMS) % DIRECTORS
WORD = GENRES + DIRECTORS


@cache
def world():
    """Lower positions are more popular. Half of the members have dates."""
    rng = np.random.default_rng(0)
    tastes = rng.normal(size=(MEMBERS, GENRES))[:, GENRE_OF]
    keenness = rng.lognormal(0, 0.5, (MEMBERS, 1))
    chances = 5 * keenness * np.exp(tastes) / (np.arange(FILMS) + 20)
    chances[:, -UNRATED:] = 0
    members, films = np.nonzero(rng.random(chances.shape) < chances)
    stars = 3.2 + 0.6 * tastes[members, films] + rng.normal(0, 0.6, len(films))
    times = (1000 + films + rng.integers(0, 60, len(films))) * (members % 2)
    histories = Histories.from_ratings(
        members, films, np.clip(np.round(2 * stars) / 2, 0.5, 5), times, shape=(MEMBERS, FILMS)
    )
    table = np.column_stack(
        [np.eye(GENRES)[GENRE_OF], np.eye(DIRECTORS)[DIRECTOR_OF], GENRE_OF == HORROR]
    )
    kinds = np.array(["genre"] * GENRES + ["director"] * DIRECTORS + ["word"])
    years = rng.integers(1960, 2020, FILMS)
    return TrainingData(histories, Content(sparse.csr_array(table, dtype=np.float32), kinds, years))


@cache
def model():
    return Hybrid.fit(world())


def member(stars, times=None):
    """A new member, from {film: stars}."""
    histories = Histories.from_ratings(
        [0] * len(stars), list(stars), list(stars.values()), times, shape=(1, FILMS)
    )
    return replace(histories, rows=np.array([ABSENT]))


def muting(history, *features):
    muted = np.zeros((1, WORD + 1), dtype=np.float32)
    muted[0, list(features)] = 1
    return replace(history, muted=sparse.csr_array(muted))


def acting(history, action, films):
    """The member, with this action on each of these films."""
    zeros = np.zeros(len(films), dtype=np.int64)
    return replace(
        history, implicit=ImplicitFeedback(zeros, np.array(films), zeros + action, zeros)
    )


@cache
def catalogue():
    """The same films with outside votes and averages, and with no ratings at all."""
    rng = np.random.default_rng(1)
    content = replace(
        world().content,
        votes=rng.lognormal(10, 1, FILMS).astype(np.float32),
        average_ratings=rng.normal(6.7, 0.6, FILMS).astype(np.float32),
    )
    return TrainingData(world().histories.take([]), content)
