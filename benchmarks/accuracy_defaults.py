"""Learn the hybrid model's built-in weights from nothing, and write them to weights.json.

    python benchmarks/accuracy_defaults.py DATA_FOLDER

Of ml-100k and ml-1m-dated it reads only the earliest 55% of the ratings, so it never sees those
on which the One date protocol is scored.
"""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sites import cuts, load_diaries, with_crowd

from filtering.engine.core.data import UNKNOWN_TIME, Floats, Histories, Ints, TrainingData
from filtering.engine.core.holdout import HIT_STARS
from filtering.engine.hybrid import Hybrid, tuning
from filtering.engine.hybrid.graph import TrainedGraph
from filtering.engine.hybrid.ranker import Candidates
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.signals import SIGNALS
from filtering.evaluation import dated, movielens, protocols, splits
from filtering.evaluation.dated import Cut

CONFIG = Hybrid.config.weights
ZERO_WEIGHTS = tuning.as_table({}, CONFIG)
ROUNDS = 3  # Each round draws its candidates with the weights of the round before.
NEWCOMER_RATINGS = 6
MOST_PEOPLE = 600
FOLDS = 4


class Source(NamedTuple):
    """Some people at one cut, ready to give examples."""

    label: str
    graph: TrainedGraph
    known: Histories
    hits: Histories
    people: Ints
    candidates: int
    weight: float

    def examples(self, table: Floats) -> Candidates:
        found = tuning.examples(Scorer(self.graph, self.known, table), self.hits, self.candidates)
        return found._replace(hits=found.hits * np.float32(self.weight))


def coarse(data: TrainingData) -> TrainingData:
    """Votes in about 50 levels and no average rating, which is near what Wikidata gives."""
    assert data.content.votes is not None
    votes = np.exp(np.round(np.log(data.content.votes) * 6) / 6)
    return replace(data, content=replace(data.content, votes=votes, average_ratings=None))


def without_votes(data: TrainingData) -> TrainingData:
    return replace(data, content=replace(data.content, votes=None))


def without_outside_facts(data: TrainingData) -> TrainingData:
    return replace(data, content=replace(data.content, votes=None, average_ratings=None))


def from_diaries(label: str, some_cuts: Iterable[Cut], weight: float = 1) -> Iterator[Source]:
    """Each cut as it is, and again with its people as newcomers who have rated only a few films."""
    rng = np.random.default_rng(0)
    for cut in some_cuts:
        graph, known = Hybrid.fit(cut.train).graph, cut.known
        yield Source(label, graph, known, cut.hits, cut.people, 1000, weight)
        # A newcomer goes on to rate their other old films as well, so those are hits too.
        undated = replace(known, times=np.full_like(known.times, UNKNOWN_TIME))
        kept = undated.places(rng) < NEWCOMER_RATINGS
        if not cut.train.is_member.any():
            liked = known.where(~kept & (known.stars >= HIT_STARS)).matrix() + cut.hits.matrix()
            liked = liked.tocoo()
            hits = Histories.from_ratings(liked.row, liked.col, liked.data, shape=liked.shape)
            yield Source(
                "new member", graph, undated.where(kept), hits, cut.people, 1000, weight / 4
            )


def from_movielens(
    label: str, train: TrainingData, known: Histories, hits: Histories, weight: float
) -> Source:
    return Source(label, Hybrid.fit(train).graph, known, hits, np.arange(len(known)), 200, weight)


def diary_sources(site: TrainingData, crowded: TrainingData) -> dict[str, list[Source]]:
    """What the tables for a catalogue of today's films are learned from."""

    def with_votes(data: TrainingData) -> list[Source]:
        return [
            *from_diaries("alone", cuts(data, "alone")),
            *from_diaries("bare", cuts(data, "bare")),
            *from_diaries("community", cuts(data, "community")),
            *from_diaries("coarse", cuts(coarse(data), "alone"), 0.5),
        ]

    unknown = without_outside_facts(site)
    others = [
        *from_diaries("alone, no facts", cuts(unknown, "alone")),
        *from_diaries("community, no facts", cuts(unknown, "community")),
        *from_diaries("no votes", cuts(without_votes(site), "alone"), 0.5),
    ]
    return {
        "with_votes": with_votes(site),
        "with_crowd": with_votes(crowded),
        "mostly_unrated": others,
    }


def movielens_sources(folder: Path) -> list[Source]:
    chosen: list[Source] = []
    for name in ("ml-100k", "ml-1m-dated", "ml-latest-small"):
        metadata = folder / "film-metadata" / f"{name}.csv"
        data = movielens.load(folder / name, metadata if metadata.exists() else None)
        if name != "ml-latest-small":
            data = next(dated.one_date(data)).train
        for cut in dated.one_date(data, (0.6, 0.8)):
            chosen.append(from_movielens("one date", cut.train, cut.known, cut.hits, 2))
        for label, weight in {"next": 1, "undated": 0.2, "newcomer": 0.2}.items():
            split = splits.PROTOCOLS[label](data, 0)
            rows = protocols.scored_members(split)[:MOST_PEOPLE]
            held_out = split.held_out.take(rows)
            hits = held_out.where(held_out.stars >= HIT_STARS)
            chosen.append(
                from_movielens(label, split.train, split.train.histories.take(rows), hits, weight)
            )
    return chosen


def learn(
    chosen: list[Source], kind: str, prior: Floats = ZERO_WEIGHTS
) -> tuple[Floats, list[Candidates]]:
    """The weights for a kind of site, and the examples that they were last fitted to."""
    table, floors = tuning.as_table({"fame": 1}, CONFIG), tuning.floors_for(kind, CONFIG)
    for _ in range(ROUNDS):
        parts = [source.examples(table) for source in chosen]
        table = tuning.fit(parts, prior, floors, CONFIG.built_in_penalty, CONFIG, 4, start=table)
    return table, parts


def fold_tables(
    sources: list[Source], whole: Floats, parts: list[Candidates], kind: str, dropped: str = ""
) -> list[Floats]:
    """For each fold, the weights learned without its people, and without the `dropped` signal."""
    kept = np.array([name != dropped for name in SIGNALS])
    parts, tables = [part._replace(values=part.values * kept) for part in parts], []
    floors = tuning.floors_for(kind, CONFIG)
    for fold in range(FOLDS):
        seen = [
            part._replace(hits=part.hits * (source.people % FOLDS != fold)[:, None])
            for source, part in zip(sources, parts, strict=True)
        ]
        table = tuning.fit(seen, ZERO_WEIGHTS, floors, CONFIG.built_in_penalty, CONFIG, 3, whole)
        tables.append(table * kept[:, None])
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    site = load_diaries(folder)
    sources = diary_sources(site, with_crowd(site, folder))
    learned = {name: learn(each, name)[0] for name, each in sources.items()}
    # MovieLens lacks some signals, such as countries, which keep the diaries' weights.
    rated, _ = learn(movielens_sources(folder), "mostly_rated", learned["mostly_unrated"])
    learned = {name: tuning.with_less_newness(table, CONFIG) for name, table in learned.items()}
    learned["mostly_rated"] = rated
    tables = {name: tuning.by_name(table, CONFIG) for name, table in learned.items()}
    # Each signal's weights go on one line.
    text = re.sub(r"\s+(?=[-\d\]])", " ", json.dumps(tables, indent=2))
    tuning.BUILT_IN.write_text(text.replace("[ ", "[").replace(" ]", "]") + "\n")


if __name__ == "__main__":
    main()
