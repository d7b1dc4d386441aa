"""A question answered from a trained model: its filters, its ranking and its reasons."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Q
from django.utils import timezone

from filtering.asking.parsing import parse
from filtering.asking.question import Part
from filtering.asking.ranking import Ranker, built_in_weights
from filtering.engine.core.arrays import z_scores
from filtering.serving.answer_wording import chips_of, reasons_for
from filtering.serving.answers import Answer, Chip
from filtering.serving.eligibility import ids_of
from filtering.serving.filters import Filters, having
from filtering.serving.ranking import first_among
from filtering.serving.reasons import Reason
from filtering.serving.trained_model import TrainedModel
from movierec.catalogue.encoding.loading import for_questions
from movierec.movies.models import Movie, MovieQuerySet

if TYPE_CHECKING:
    from filtering.serving.answers import Taste

# What a standard deviation of someone's taste adds to a score.
TASTE_WEIGHT, TASTE_WEIGHT_IN_A_PLOT = 0.9, 0.15
LEAST_KNOWN_SHARE = 0.4  # With fewer known words, a text is gibberish.


class ModelAnswer(Answer):
    def __init__(self, text: str, model: TrainedModel) -> None:
        self.model, index = model, model.ask_index
        self.question = question = parse(text, index, timezone.localdate().year)
        self._encoder = None if model.content.plots is None else for_questions()
        self.ranker = Ranker(question, index, model.content, model.engine, self._encoder)
        self._hard = [part for part in question.parts if part.hard]
        self.recalls, self.narrows = question.recalls, bool(self._hard)
        soft = len(self._hard) < len(question.parts) or self.ranker.places
        self.ranks = bool(soft or self.ranker.words or self.ranker.unwanted_words or self._nonsense)

    def chips(self) -> list[Chip]:
        return [] if self._nonsense else chips_of(self.ranker, self.model)

    def narrow(self, movies: MovieQuerySet, user_ids: Collection[int]) -> MovieQuerySet:
        """A film needs every genre and person that was asked for, and one of the countries."""
        places = Q()
        for part in self._hard:
            if part.kind == "limit":
                movies = Filters(**part.value).apply(movies, user_ids)
            elif part.negated:
                movies = movies.exclude(self._having(part))
            elif part.kind == "country":
                places |= self._having(part)
            else:
                movies = movies.filter(self._having(part))
        return movies.filter(places)

    def best(
        self, movies: MovieQuerySet, n: int, taste: Taste | None, *, narrowed: bool
    ) -> list[int]:
        if self._nonsense:
            return []
        every = self.model.films.ids
        allowed = np.isin(every, ids_of(movies)) if narrowed or self.narrows else None
        films, scores = self.ranker.rank(allowed, built_in_weights()[self.ranker.table])
        ids = every[films]
        if taste and len(ids):
            weight = TASTE_WEIGHT_IN_A_PLOT if self.recalls else TASTE_WEIGHT
            ids = ids[np.argsort(-scores - weight * z_scores(taste(ids)), kind="stable")]
        return (
            first_among(ids.tolist(), movies, n, spare=n) if allowed is None else ids[:n].tolist()
        )

    def reasons(self, movies: Sequence[Movie]) -> dict[int, Reason]:
        return reasons_for(movies, self.ranker, self.model)

    @cached_property
    def _nonsense(self) -> bool:
        question = self.question
        if question.parts or self.ranker.unwanted_words:
            return False
        index, content = self.ranker.index, [question.tokens[n].plain for n in question.telling()]
        known = sum(
            len(word) > 1
            and bool(len(index.films_saying(word)) or (self._encoder and self._encoder.knows(word)))
            for word in content
        )
        return not question.free() or known < LEAST_KNOWN_SHARE * len(content)

    def _having(self, part: Part) -> Q:
        return having(self.model.features.ids[self.ranker.features(part)].tolist())
