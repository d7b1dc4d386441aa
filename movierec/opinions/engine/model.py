"""Reading the opinion of a whole text from the classes of its sentences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from scipy import special

from movierec.opinions.engine import verdict
from movierec.opinions.engine.cotraining import POLARITY, SUBJECTIVITY, TASKS, Weights
from movierec.opinions.engine.features import Encode, Features, Views
from movierec.opinions.engine.lexicon import Arrays, Lexicon
from movierec.opinions.engine.text import split_sentences
from movierec.opinions.engine.vocabulary import EncodedSentences, Floats, Ints, Mask

BUILT_IN = Path(__file__).with_name("weights.npz")

BATCH = 2_000  # texts
ENGLISH_PRIOR = 1.5  # log-odds, before any word is read
SURELY_ENGLISH = 2.0  # A text needs these log-odds to get a tone.
SHARPNESS = 3  # turns the subjectivity margin into something near log-odds
# A text retells the plot when it has this many tokens, and this share are in objective sentences.
RETELLING_TOKENS, RETELLING_SHARE = 40, 0.7


class Opinion(NamedTuple):
    """Subjectivity and polarity are "" for a text that is empty or isn't English."""

    subjectivity: str  # "subjective" if any sentence is
    polarity: str  # of all the sentences, each weighted by how subjective it is
    score: float  # higher is more favourable, and a usual review has 0
    tone: str  # "positive" or "negative" where that is nearly sure, or else ""
    retells_plot: bool
    quote: str  # the subjective sentence that leans furthest the way of the score, or ""
    quote_strength: float


NO_OPINION = Opinion("", "", 0.0, "", False, "", 0.0)


@dataclass(frozen=True)
class Sentences:
    """The sentences of some texts. Each array has an entry for each sentence."""

    texts: Sequence[str]
    source: Ints  # the position of the text that it is from
    tokens: EncodedSentences
    views: Views
    english_odds: Floats  # (texts,), as logs

    @property
    def english(self) -> Mask:
        return self.english_odds > 0

    def tokens_by_text(self) -> EncodedSentences:
        ends = np.cumsum(self.total(self.tokens.lengths)).astype(np.int64)
        return replace(self.tokens, indptr=np.append(0, ends))

    def pooled(self, values: Floats, weights: Floats) -> Floats:
        """Dividing by the root lets several sentences that agree say more than one does."""
        return self.total(weights * values) / np.sqrt(self.total(weights).clip(min=1))

    def total(self, values: Floats | Ints | Mask) -> Floats:
        """The sum over each text's sentences."""
        return np.bincount(self.source, values, minlength=len(self.english)).astype(float)


@dataclass(frozen=True)
class OpinionModel:
    features: Features
    weights: dict[str, Weights]  # by the task's name
    verdict: Floats | None = None  # Without it, a text's score is its sentences' leaning.

    @classmethod
    def load(cls, file: Path | IO[bytes] = BUILT_IN, encode: Encode | None = None) -> OpinionModel:
        with np.load(file) as arrays:
            model = cls(Features(Lexicon.from_arrays(arrays), encode), {}).with_weights(arrays)
        if file != BUILT_IN:  # The verdict's weights fit the built-in vocabulary alone.
            return model
        with np.load(verdict.BUILT_IN) as arrays:
            return replace(model, verdict=arrays["weights"].astype(np.float32))

    def with_weights(self, arrays: Arrays) -> OpinionModel:
        """This model with other classifiers, from `weight_arrays`."""
        weights = {task.name: dict(self.weights.get(task.name, {})) for task in TASKS}
        for key in arrays:
            task, _, view = key.partition(".")
            if view:
                weights[task][view] = arrays[key].astype(np.float32)
        return replace(self, weights=weights)

    def weight_arrays(self) -> Arrays:
        # Most of the words' weights are tiny, and rounding them lets the file compress.
        return {
            f"{task}.{view}": (np.round(values * 512) / 512).astype(np.float16)
            for task, views in self.weights.items()
            for view, values in views.items()
        }

    def save(self, file: Path | IO[bytes]) -> None:
        arrays = {**self.features.lexicon.to_arrays(), **self.weight_arrays()}
        np.savez_compressed(file, allow_pickle=False, **arrays)

    def split(self, texts: Sequence[str]) -> Sentences:
        split = [split_sentences(text) for text in texts]
        sentences = [sentence for each in split for sentence in each]
        source = np.repeat(np.arange(len(texts)), [len(each) for each in split])
        lexicon = self.features.lexicon
        tokens = lexicon.vocabulary.encode(sentences)
        token_source = np.repeat(source, tokens.lengths)
        log_odds = np.bincount(token_source, lexicon.english[tokens.words], minlength=len(texts))
        has_tokens = np.bincount(source, tokens.lengths - 1, minlength=len(texts)) > 0
        english_odds = np.where(has_tokens, log_odds + ENGLISH_PRIOR, -np.inf)
        views = self.features.views(sentences, tokens)
        return Sentences(sentences, source, tokens, views, english_odds)

    def subjectivity(self, sentences: Sentences) -> Floats:
        """Each sentence's margin, which is positive if it is subjective."""
        return SUBJECTIVITY.margins(self.weights[SUBJECTIVITY.name], sentences.views)[:, 1]

    def leanings(self, sentences: Sentences) -> Floats:
        """For each text, how far its sentences lean to praise, weighted by their subjectivity."""
        margins = POLARITY.margins(self.weights[POLARITY.name], sentences.views)
        weights = special.expit(SHARPNESS * self.subjectivity(sentences))
        return sentences.pooled(margins[:, -1] - margins[:, 0], weights)

    def read(self, texts: Sequence[str]) -> list[Opinion]:
        return [
            opinion
            for start in range(0, len(texts), BATCH)
            for opinion in self.judge(self.split(texts[start : start + BATCH]))
        ]

    def judge(self, sentences: Sentences) -> list[Opinion]:
        subjectivity = self.subjectivity(sentences)
        subjective = subjectivity > 0
        margins = POLARITY.margins(self.weights[POLARITY.name], sentences.views)
        leaning = margins[:, -1] - margins[:, 0]

        weights = special.expit(SHARPNESS * subjectivity)
        polarity = np.argmax([sentences.total(weights * column) for column in margins.T], axis=0)
        scores, texts = sentences.pooled(leaning, weights), sentences.tokens_by_text()
        if self.verdict is not None:
            scores = verdict.regressors(self.features, texts, scores) @ self.verdict
        opinionated = sentences.total(subjective) > 0
        may_have_tone = opinionated & (sentences.english_odds >= SURELY_ENGLISH)

        length = texts.lengths
        objective_length = sentences.total(sentences.tokens.lengths * ~subjective)
        retells = (length >= RETELLING_TOKENS) & (objective_length >= RETELLING_SHARE * length)

        strengths = leaning * weights * subjective * np.sign(scores)[sentences.source]
        clearest = np.full(len(sentences.english), -1)
        order = np.argsort(strengths)
        order = order[strengths[order] > 0]
        clearest[sentences.source[order]] = order  # Of several for one text, the last one stays.

        columns = (
            np.take(SUBJECTIVITY.classes, opinionated).tolist(),
            np.take(POLARITY.classes, polarity).tolist(),
            scores.tolist(),
            verdict.tones(self.features, texts, scores * may_have_tone),
            retells.tolist(),
            [sentences.texts[at] if at >= 0 else "" for at in clearest.tolist()],
            np.append(strengths, 0)[clearest].tolist(),
        )
        rows = zip(sentences.english.tolist(), zip(*columns, strict=True), strict=True)
        return [Opinion._make(row) if english else NO_OPINION for english, row in rows]
