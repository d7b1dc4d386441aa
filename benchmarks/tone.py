"""How right the tone of real reviews is, for authors whom the verdict was not learned from.

python -m benchmarks.tone REVIEWS.csv [--write]

The file has `person`, `rating` and `text`. With --write, the verdict is then learned from everyone
and saved as the built-in one.
"""

import argparse
import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from movierec.core.metrics import auc
from movierec.opinions.engine import verdict
from movierec.opinions.engine.model import OpinionModel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    with options.reviews.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    texts, stars = [row["text"] for row in rows], np.array([float(row["rating"]) for row in rows])
    authors = np.unique([row["person"] for row in rows], return_inverse=True)[1]
    model = OpinionModel.load()
    sentences = model.split(texts)
    leaning = model.leanings(sentences)
    regressors = verdict.regressors(model.features, sentences.tokens_by_text(), leaning)

    scores, tones = np.zeros(len(rows)), np.zeros(len(rows), dtype=object)
    for author in np.unique(authors):
        own = authors == author
        weights = verdict.fit_verdict(regressors[~own], stars[~own], authors[~own])
        read = replace(model, verdict=weights).read([texts[n] for n in np.flatnonzero(own)])
        scores[own], tones[own] = [each.score for each in read], [each.tone for each in read]

    lengths = np.array([len(text) for text in texts])
    terse = np.array([np.median(lengths[authors == author]) < 200 for author in authors])
    for name, part in [("Everyone", terse | True), ("Authors of short reviews", terse)]:
        clear, liked = part & ((stars >= 4) | (stars <= 2.5)), stars >= 4
        praise, complaints = (clear & (tones == tone) for tone in ("positive", "negative"))
        print(
            f"{name}: AUC {auc(scores[clear], liked[clear]):.3f}"
            f" (the sentences alone {auc(leaning[clear], liked[clear]):.3f});"
            f" {liked[praise].mean():.1%} of {praise.sum()} praises and"
            f" {1 - liked[complaints].mean():.1%} of {complaints.sum()} complaints are right;"
            f" {np.mean(tones[part] != ''):.1%} get a tone"
        )
    if options.write:
        weights = verdict.fit_verdict(regressors, stars, authors)
        rounded = (np.round(weights * 1024) / 1024).astype(np.float16)
        np.savez_compressed(verdict.BUILT_IN, weights=rounded)


if __name__ == "__main__":
    main()
