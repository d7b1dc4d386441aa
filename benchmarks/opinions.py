"""The opinion model's accuracy on held-out text, and its speed beside VADER's.

python -m benchmarks.opinions SENTENCES_FOLDER REVIEWS.csv [--encoder]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from movierec.core.encoder import Encoder
from movierec.core.metrics import auc
from movierec.opinions.engine import corpus
from movierec.opinions.engine.cotraining import TASKS
from movierec.opinions.engine.metrics import mean_interval
from movierec.opinions.engine.model import OpinionModel
from movierec.opinions.engine.text import split_sentences

REVIEWS = 1_000


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--encoder", action="store_true")
    options = parser.parse_args()
    model = OpinionModel.load(encode=Encoder() if options.encoder else None)
    analyzer = SentimentIntensityAnalyzer()

    def vader(texts: list[str]) -> list[float]:
        return [analyzer.polarity_scores(text)["compound"] for text in texts]

    sentences = corpus.read_sentences(options.sentences)
    for task in TASKS:
        texts, labels = sentences[task.name].part(held_out=True)
        found = np.array([getattr(opinion, task.name) for opinion in model.read(texts)])
        accuracy, margin = mean_interval(found == np.take(task.classes, labels))
        no_tone = np.mean(found == "")
        print(f"{task.name}: {accuracy:.3f} ± {margin:.3f}; {no_tone:.1%} got no tone")

    whole, labels = corpus.read_reviews(options.reviews).part(held_out=True)
    step = max(1, len(whole) // REVIEWS)
    whole, favourable = whole[::step], labels[::step] == 1
    samples = {
        "whole reviews": whole,
        "first sentences": [split_sentences(text)[0] for text in whole],
        "last sentences": [split_sentences(text)[-1] for text in whole],
    }
    for name, texts in samples.items():
        ours = auc(np.array([opinion.score for opinion in model.read(texts)]), favourable)
        print(f"{name}: AUC {ours:.3f}, VADER's {auc(np.array(vader(texts)), favourable):.3f}")

    for name, texts in [("sentences", sentences["polarity"].texts), ("whole reviews", whole)]:
        if options.encoder:
            texts = texts[: len(texts) // 20]
        turns = [
            (seconds(partial(model.read, texts)), seconds(partial(vader, texts))) for _ in range(3)
        ]
        ours, theirs = np.median(turns, axis=0)
        print(f"{name}: {len(texts) / ours:,.0f} a second, {theirs / ours:.2f} times VADER's speed")


if __name__ == "__main__":
    main()
