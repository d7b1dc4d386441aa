"""How well each film fits a question: a softmax regression on a few signals.

benchmarks/asking.py learns the weights, apart for requests and for descriptions of one film, and
with and without the sentence encoder.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from filtering.asking.index import AskIndex
from filtering.asking.question import Part, Question
from filtering.asking.vocabulary import STOP_WORDS
from filtering.engine.core.arrays import z_scores
from filtering.engine.core.data import Content, Floats, Ints, Mask
from filtering.engine.core.model import Model, best
from filtering.engine.core.plots import cosines, mean_plot

WEIGHTS = Path(__file__).with_name("weights.json")
CANDIDATES = 600
FIRST_RESULTS = 20
MOST_ACCLAIM = 2.5  # standard deviations. Past this, an average shows devotion more than merit.
# Bounds on standard deviations, so that a small catalogue of famous films ranks like a whole one.
FAME_SPREAD, ACCLAIM_SPREAD, SIMILARITY_SPREAD = 1.4, 0.25, 0.4
YEAR_SLACK = 5.0
# Questions have much in common whatever they ask. Likeness to these gets a weight of its own.
USUAL_QUESTIONS = [
    "I am trying to find a movie that I saw years ago. I remember a scene with a man and a woman.",
    "Looking for good movies to watch. Any suggestions or recommendations?",
]
USUAL_SHARE = 0.25  # of them that is taken from a short question
# The weights were learned on long texts. In a few words, each one counts for more.
SHORT_FACTORS = {"meaning": 1.8, "examples": 5, "age": 0.3}
# A film whose meaning is this many standard deviations above the mean is of the kind asked for.
# Only this share of the rest counts, so that the better of two heists beats the more literal.
CLOSE_ENOUGH, SHARE_BEYOND = 3.0, 0.3
FIXED = {"mood": 1.2, "unwanted": -0.8, "all_words": 2.5, "mainly_from": 3.0}
LAST_YEAR_OF_GREY = 1950

Encode = Callable[[Sequence[str]], Floats]


@cache
def built_in_weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text())


@cache
def _usual(encode: Encode) -> Floats:
    return encode(USUAL_QUESTIONS)


class Ranker:
    def __init__(
        self,
        question: Question,
        index: AskIndex,
        content: Content,
        engine: Model,
        encode: Encode | None,
    ) -> None:
        self.question, self.index, self.content, self.engine = question, index, content, engine
        self.encode = encode if content.plots is not None else None
        self.examples: list[int] = question.wanted("film")
        self.places = [
            p for p in question.parts if p.kind == "country" and p.hard and not p.negated
        ]

    @property
    def table(self) -> str:
        task = "description" if self.question.recalls and not self.question.is_short else "request"
        return f"{task}, {'encoder' if self.encode else 'words'}"

    @cached_property
    def free_words(self) -> list[str]:
        return list(dict.fromkeys(self.question.tokens[n].plain for n in self.question.telling()))

    @cached_property
    def words(self) -> list[str]:
        """Those that are looked for, which include any genres and people that don't filter."""
        question = self.question
        soft = [part for part in question.parts if not (part.hard or part.negated)]
        soft = [p for p in soft if question.recalls or p.kind not in ("film", "mood", "limit")]
        plain = (question.tokens[n].plain for part in soft for n in part.tokens)
        return list(dict.fromkeys([*self.free_words, *(w for w in plain if w not in STOP_WORDS)]))

    @cached_property
    def unwanted_words(self) -> list[str]:
        unwanted = self.question.telling(negated=True) if self.question.is_short else []
        return [self.question.tokens[n].plain for n in unwanted]

    def rank(self, allowed: Mask | None, weights: dict[str, float]) -> tuple[Ints, Floats]:
        """The films that fit best, in order, and their scores."""
        films, values = self.candidates(allowed, weights)
        scores = self.total(values, weights)
        order = np.argsort(-scores, kind="stable")
        return films[order], scores[order]

    def candidates(
        self, allowed: Mask | None, weights: dict[str, float]
    ) -> tuple[Ints, dict[str, Floats]]:
        """The best films by the first signals, with those and the ones that need first results."""
        scores = np.where(self._possible(allowed), self.total(self.signals, weights), -np.inf)
        films = best(scores[None], CANDIDATES).films[0]
        films = films[films >= 0]
        values = {name: signal[films] for name, signal in self.signals.items()}
        if len(films) and (self.words or self.examples):
            first, features = films[:FIRST_RESULTS], self.content.features[films]
            frequencies = self.index.arrays["by_feature_indptr"]
            counts = frequencies[features.indices + 1] - frequencies[features.indices]
            features.data = (counts > 0) * np.log(len(self.index) / np.maximum(counts, 1))
            shared = features @ (features[: len(first)] > 0).mean(axis=0)
            values["first_facts"] = z_scores(np.sqrt(shared))
            if self.encode and (plots := self.content.plots) is not None:
                values["first_plots"] = z_scores(
                    cosines(plots[films], mean_plot(plots, first))[:, 0]
                )
        return films, values

    @cached_property
    def signals(self) -> dict[str, Floats]:
        """Each is (films,). One that has nothing to say is left out."""
        question, index = self.question, self.index
        fame = z_scores(np.log(index.popularity + 1000), least=FAME_SPREAD)
        acclaim = z_scores(index.arrays["acclaim"], least=ACCLAIM_SPREAD).clip(max=MOST_ACCLAIM)
        found = {
            "fame": fame,
            "fame_squared": fame**2,
            "acclaim": acclaim,
        }
        found["age"] = z_scores(np.log(index.years.max(initial=0) - index.years.clip(1900) + 4.0))
        if self.words:
            scores = index.word_scores(self.words)
            found["words"] = scores / max(scores.max(initial=0), 1e-6) * len(self.words) ** 0.25
            found["rooted_words"] = np.sqrt(found["words"])
            if question.is_short:
                saying = [index.films_saying(word) for word in self.words]
                rarities = [np.log(1 + len(index) / (len(some) + 1)) for some in saying]
                shares = np.average([self._marks(some) for some in saying], 0, rarities)
                found["all_words"] = shares**2
        if self.examples:
            if (similarity := self.engine.similarity(np.array(self.examples))) is None:
                features = self.content.features
                similarity = features @ features[self.examples].sum(axis=0)
            found["examples"] = z_scores(similarity, most=SIMILARITY_SPREAD)
            found["named"] = self._marks(np.array(self.examples))
        for kind in ("genre", "country", "name"):
            parts = [part for part in question.parts if part.kind == kind]
            if parts := list({str(part.value): part for part in parts}.values()):
                signs = [-1 if part.negated else 1 for part in parts]
                having = [self._marks(index.films_with(self.features(p))) for p in parts]
                found[kind] = np.dot(signs, having) / len(parts) ** 0.5
        if self.places:  # A film that France only helped to pay for is less French.
            features = list({feature for part in self.places for feature in self.features(part)})
            asked = np.bincount(index.films_with(features), minlength=len(index))
            found["mainly_from"] = asked / np.maximum(index.arrays["country_counts"], 1)
        limits = question.wanted("limit")
        if years := [limit for limit in limits if limit.keys() & {"year_from", "year_to"}]:
            early = min(limit.get("year_from", 0) for limit in years) - index.years
            late = index.years - max(limit.get("year_to", 9999) for limit in years)
            found["too_early"], found["too_late"] = (
                1 - np.exp(-gap.clip(0) / YEAR_SLACK) for gap in (early, late)
            )
        found |= self._meanings()
        if moods := [part for part in question.parts if part.kind == "mood"]:
            found["mood"] = self._moods(moods, found)
        return {name: np.asarray(values, dtype=np.float32) for name, values in found.items()}

    def features(self, part: Part) -> list[int]:
        """Those that a name, genre, country or language stands for."""
        labelled, value = self.index.labelled, part.value
        if part.kind == "language":  # Where the catalogue has none, a country stands in.
            return labelled("language", value[0]) or labelled("country", *value[1])
        if part.kind == "name":
            return value
        return labelled(part.kind, value) if part.kind == "genre" else labelled("country", *value)

    def _meanings(self) -> dict[str, Floats]:
        question, plots = self.question, self.content.plots
        if not self.encode or plots is None:
            return {}
        texts = {}
        if self.words:
            limits = [
                p for p in question.parts if p.kind in ("limit", "film") and question.is_short
            ]
            left_out = {n for part in limits for n in part.tokens}
            left_out |= set() if question.recalls else question.negated
            texts["meaning"] = question.without(left_out)
        if self.unwanted_words:
            texts["unwanted"] = " ".join(self.unwanted_words)
        vectors = dict(zip(texts, self.encode(list(texts.values())), strict=True))
        if self.words and question.is_short:
            vectors["meaning"] = vectors["meaning"] - USUAL_SHARE * _usual(self.encode).mean(axis=0)
        elif self.words:
            vectors |= zip(("usual_memory", "usual_request"), _usual(self.encode), strict=True)
        if not vectors:
            return {}
        columns = cosines(plots, np.array(list(vectors.values()))).T
        found = {name: z_scores(column) for name, column in zip(vectors, columns, strict=True)}
        if self.words and question.is_short and not question.recalls:
            found["meaning"] -= (1 - SHARE_BEYOND) * (found["meaning"] - CLOSE_ENOUGH).clip(0)
        return found

    def _possible(self, allowed: Mask | None) -> Mask:
        possible = np.ones(len(self.index), dtype=bool) if allowed is None else allowed.copy()
        for word in self.unwanted_words:
            possible[self.index.films_saying(word)] = False
        named = [part for part in self.question.parts if part.kind == "film"]
        possible[[part.value for part in named if not self.question.recalls]] = False
        return possible

    def _moods(self, moods: list[Part], signals: dict[str, Floats]) -> Floats:
        """Beside a subject, they order the films that fit it, and lift no others above those.

        So "zombies, not too gory" gets the mildest zombies, and not just any comedy.
        """
        mood = np.sum([self._mood(part) for part in moods], axis=0)
        if not self.question.is_short:
            return mood * (0 if self.question.recalls else 0.3)
        if not self.free_words:
            return mood
        fit = np.maximum(signals["all_words"], signals.get("meaning", 0) / CLOSE_ENOUGH).clip(0, 1)
        if (fit == 1).any():
            mood = mood - mood[fit == 1].mean()
        return np.minimum(mood, mood * fit**4)

    def _mood(self, mood: Part) -> Floats:
        if not mood.negated:
            return self._leaning(mood.value)
        # Jokes speak for a film being "not gory" only if nothing speaks against it.
        against = self._leaning({name: weight for name, weight in mood.value.items() if weight > 0})
        return -np.where(against > 0, against, self._leaning(mood.value))

    def _leaning(self, weights: dict[str, float]) -> Floats:
        total = self.index.arrays["for_adults"] * np.float32(weights.get("adults", 0))
        total += (self.index.years <= LAST_YEAR_OF_GREY) * np.float32(weights.get("old", 0))
        for name, weight in weights.items():
            features = self.index.labelled("genre" if name[0].isupper() else "keyword", name)
            total[self.index.films_with(features)] += weight
        return total

    def _marks(self, films: Ints) -> Floats:
        marks = np.zeros(len(self.index), dtype=np.float32)
        marks[films] = 1
        return marks

    def total(self, values: dict[str, Floats], weights: dict[str, float]) -> Floats:
        factors = SHORT_FACTORS if self.question.is_short else {}
        weights = weights | FIXED
        terms = (weights.get(name, 0) * factors.get(name, 1) * v for name, v in values.items())
        return np.asarray(sum(terms), dtype=np.float32)
