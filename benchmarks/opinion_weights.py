"""Rebuild the opinion model's built-in weights from nothing.

python -m benchmarks.opinion_weights SENTENCES_FOLDER REVIEWS.csv FILMS.csv
"""

import argparse
from pathlib import Path

from movierec.core.encoder import Encoder
from movierec.opinions.engine import corpus
from movierec.opinions.engine.model import BUILT_IN
from movierec.opinions.engine.training import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="holds subjectivity.csv and polarity.csv")
    parser.add_argument("reviews", type=Path, help="label (negative or positive) and text")
    parser.add_argument("films", type=Path, help="year and plot")
    options = parser.parse_args()
    sentences, reviews = (
        corpus.read_sentences(options.sentences),
        corpus.read_reviews(options.reviews),
    )
    train(sentences, reviews, corpus.read_plots(options.films), Encoder()).save(BUILT_IN)
    print(f"Wrote {BUILT_IN.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
