"""The labelled text that the built-in weights are learned from and tested on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from movierec.core.files.errors import FileError, gettext_noop
from movierec.core.files.tables import find_table
from movierec.opinions.engine.cotraining import POLARITY, SUBJECTIVITY
from movierec.opinions.engine.vocabulary import Ints, Mask

# Pang and Lee's objective sentences are plots of about these years, so the catalogue's plots of
# the same years could hold the sentences that the model is tested on.
TESTED_YEARS = range(1999, 2006)


@dataclass(frozen=True)
class Labelled:
    texts: Sequence[str]
    labels: Ints
    held_out: Mask

    def part(self, *, held_out: bool) -> tuple[list[str], Ints]:
        chosen = self.held_out == held_out
        return list(compress(self.texts, chosen)), self.labels[chosen]


def read_columns(path: Path, *names: str) -> list[list[str]]:
    """The named columns of a table, each as a list."""
    with path.open("rb") as file:
        table = find_table(file, path.name, set(names).issubset)
        if table is None:
            message = gettext_noop("%(file)s needs these columns: %(columns)s.")
            raise FileError(message, file=path.name, columns=", ".join(names))
        rows = [[row.text(name) for name in names] for row in table]
    return [[row[at] for row in rows] for at in range(len(names))]


def read_sentences(folder: Path) -> dict[str, Labelled]:
    """Each task's sentences. A seeded fifth is held out, unless the file names a test part."""
    labels, texts = read_columns(folder / "subjectivity.csv", "label", "sentence")
    fifth = np.random.default_rng(0).permutation(len(texts)) < len(texts) // 5
    subjectivity = Labelled(texts, _numbers(labels, SUBJECTIVITY.classes), fifth)
    parts, labels, texts = read_columns(folder / "polarity.csv", "part", "label", "sentence")
    polarity = Labelled(texts, _numbers(labels, POLARITY.classes), np.array(parts) == "test")
    return {SUBJECTIVITY.name: subjectivity, POLARITY.name: polarity}


def read_reviews(path: Path) -> Labelled:
    """Whole reviews, 1 where favourable. The last fifth of each kind is held out."""
    names, texts = read_columns(path, "label", "text")
    labels = _numbers(names, ("negative", "positive"))
    # Reviews of one film stand together, so a cut by position keeps films apart too.
    held_out = np.zeros(len(texts), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(labels == label)
        held_out[rows[len(rows) * 4 // 5 :]] = True
    return Labelled([text.replace("<br />", "\n") for text in texts], labels, held_out)


def read_plots(path: Path) -> list[str]:
    years, plots = read_columns(path, "year", "plot")
    return [
        plot
        for year, plot in zip(years, plots, strict=True)
        if plot and year.isdecimal() and int(year) not in TESTED_YEARS
    ]


def _numbers(labels: Sequence[str], classes: Sequence[str]) -> Ints:
    if unknown := {label.lower() for label in labels}.difference(classes):
        message = gettext_noop("“%(value)s” is not one of these labels: %(labels)s.")
        raise FileError(message, value=min(unknown)[:40], labels=", ".join(classes))
    return np.array([classes.index(label.lower()) for label in labels], dtype=np.int64)
