"""The thesis's experiments on opinion mining, as rows for `evaluate` to print."""

from collections.abc import Iterator
from pathlib import Path

from movierec.opinions.engine.corpus import read_sentences
from movierec.opinions.engine.experiments import run_experiments
from movierec.opinions.loading import built_in_model

HEADER = ("task", "experiment", "method", "accuracy", "margin", "gain", "gain_margin")
NOTE = "A margin is half a 95% confidence interval. The gain is over supervised learning."


def experiment_rows(folder: Path, seed: int) -> Iterator[tuple[str, ...]]:
    sentences = read_sentences(folder)
    for result in run_experiments(built_in_model().features, sentences, seed):
        figures = [f"{figure:.3f}" for figure in (*result.accuracy, *(result.gain or ()))]
        yield (result.task, result.experiment, result.method, *figures, "", "")[: len(HEADER)]
