"""An RBM fused with TF-IDF, after Wang Cheng and Li Qianmu."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from filtering.engine.baselines.tfidf import Tfidf
from filtering.engine.core.arrays import ratio
from filtering.engine.core.data import Floats, Histories, TrainingData
from filtering.engine.core.method import HIGHEST, StarMethod, widest
from filtering.engine.core.model import Arrays, Tuning
from filtering.engine.thesis import rbm

CANDIDATES = 220
VALIDATION_SHARE = 0.1


class RbmTfidf(StarMethod):
    name = "rbm-tfidf"

    @classmethod
    def tune(cls, data: TrainingData) -> Tuning:
        """TF-IDF's share of the fused stars, by least squares on ratings kept from the RBM."""
        histories = data.histories
        kept_back = np.random.default_rng(0).random(len(histories.films)) < VALIDATION_SHARE
        rest, check = histories.where(~kept_back), histories.where(kept_back)
        model = cls.fit(replace(data, histories=rest), {"content_share": 0})
        by_rbm, by_content = (
            model.with_share(share).predict(rest, check.members, check.films).stars
            for share in (0, 1)
        )
        gap = by_content - by_rbm
        return {"content_share": float(ratio(gap @ (check.stars - by_rbm), gap @ gap).clip(0, 1))}

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        share = (tuning or cls.tune(data))["content_share"]
        return {
            **Tfidf.learn(data, None),
            **rbm.train(data.histories)._asdict(),
            "content_share": np.array([share], dtype=np.float32),
        }

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        histories = data.histories
        unit = 4 * len(rbm.LEVELS) * rbm.HIDDEN
        batch = int(np.sort(histories.counts)[-rbm.BATCH :].sum())
        training = unit * (5 * histories.n_films + batch) + 80 * len(histories.films)
        return Tfidf.memory_needed(data) + training + 48 * cls.block_size(data) * widest(data)

    def with_share(self, content_share: float) -> RbmTfidf:
        """The same model with another mix: 0 is the RBM alone, and 1 TF-IDF alone."""
        share = np.array([content_share], dtype=np.float32)
        return RbmTfidf({**self.arrays, "content_share": share})

    @cached_property
    def machine(self) -> rbm.Rbm:
        return rbm.Rbm(*(self.arrays[field] for field in rbm.Rbm._fields))

    @cached_property
    def content(self) -> Tfidf:
        return Tfidf(self.arrays)

    def fuse(self, histories: Histories, filled: Floats) -> Floats:
        by_content = self.content.content_stars(histories, self.content.vectors)
        return filled + self.arrays["content_share"][0] * (by_content - filled)

    def stars(self, histories: Histories) -> Floats:
        return self.fuse(histories, self.machine.stars(histories))

    def affinity(self, histories: Histories) -> Floats:
        """The RBM's best unrated films come first, in the order of their fused stars."""
        filled = self.machine.stars(histories)
        scores = self.trusted_lead(self.fuse(histories, filled))
        if histories.n_films > CANDIDATES:
            first = self.trusted_lead(filled)
            first[histories.members, histories.films] = -np.inf
            last_in = np.partition(first, -CANDIDATES, axis=1)[:, -CANDIDATES, None]
            scores[first < last_in] -= HIGHEST
        return scores


class RbmAlone(RbmTfidf):
    """The yardstick that the fusion's claims are measured against."""

    name = "rbm"

    @classmethod
    def tune(cls, data: TrainingData) -> Tuning:
        return {"content_share": 0}
