"""Why a film scores as it does for a member, and which films are alike."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import Floats, Histories, Ints
from filtering.engine.core.model import Reason, best
from filtering.engine.hybrid import traits as t
from filtering.engine.hybrid.algebra import unit
from filtering.engine.hybrid.graph import Graph
from filtering.engine.hybrid.head import between
from filtering.engine.hybrid.members import LIKE, liking
from filtering.engine.hybrid.scoring import Scorer

FILMS_CITED = 2
FEATURES_CITED = 2
TRIED = 3  # for each film, this many of the member's ratings are taken away in turn
TRIAL_RATINGS = 20_000  # fewer are tried once the trial histories would hold more than this
CITED_STARS = 3.0  # and above
SMALLEST_FILM_PART = 1e-3
SMALLEST_FEATURE_PART = 0.1


def explain(graph: Graph, history: Histories, films: Ints) -> list[list[Reason]]:
    """A rated film's contribution is exact: the score, less the score without that rating."""
    suspects = _suspects(graph, history, films)
    tried = np.unique(suspects)
    trials = history.take(np.zeros(len(tried) + 1, dtype=np.int64))
    keep = np.ones((len(trials), len(history.films)), dtype=bool)
    keep[np.arange(1, len(trials)), tried] = False
    scorer = Scorer(graph, trials.where(keep.ravel()))
    scores = scorer.at(films)
    drops = np.take_along_axis((scores[0] - scores[1:]).T, np.searchsorted(tried, suspects), 1)
    features, parts = _feature_parts(graph, scorer, films)
    explained = []
    for cited, drop, part in zip(history.films[suspects], drops, parts, strict=True):
        reasons = [
            *(
                Reason("film", int(cited[at]), float(drop[at]))
                for at in _largest(drop, FILMS_CITED, SMALLEST_FILM_PART)
            ),
            *(
                Reason("feature", int(features[at]), float(part[at]))
                for at in _largest(part, FEATURES_CITED, SMALLEST_FEATURE_PART)
            ),
        ]
        explained.append(sorted(reasons, key=lambda reason: -reason.contribution))
    return explained


def similar(graph: Graph, film: int, n: int) -> Ints:
    """Films that share this one's raters, audience, people, genres and era, most alike first."""
    traits, own = graph.traits, graph.traits[film]
    probe = np.zeros(t.WIDTH, dtype=np.float32)
    probe[t.FEATURES], probe[t.ERA] = 1.1 * own[t.FEATURES], 0.15 * own[t.ERA]
    probe[t.FAME], probe[t.QUALITY] = 0.03, 0.05
    lengths = np.sqrt(traits[:, t.NICHE] + 0.02)
    likeness = traits @ probe + traits[:, t.AUDIENCE] @ own[t.AUDIENCE] / (lengths * lengths[film])
    likeness += (1.5 * graph.rare[[film]] @ graph.rare_films + graph.kin[[film]]).toarray()[0]
    if film < graph.head:
        edges = graph.arrays["taste"][:, film].ravel()[: graph.head]
        likeness[: graph.head] += 0.6 * edges / max(edges.max(), 0.03)
    likeness[film] = -np.inf
    return best(likeness[None], min(n, len(traits) - 1)).films[0]


def _suspects(graph: Graph, history: Histories, films: Ints) -> Ints:
    """films × a few places in the history: the ratings with the strongest paths to each film."""
    places = np.flatnonzero(history.stars >= CITED_STARS)
    rated = graph.numbers[history.films[places]]
    audiences = [unit(graph.traits[some, t.AUDIENCE]) for some in (rated, films)]
    genres = [graph.traits[some, t.FEATURES] for some in (rated, films)]
    paths = 0.01 * (2 + audiences[0] @ audiences[1].T + genres[0] @ genres[1].T)
    paths += 0.1 * (graph.rare[rated] @ graph.rare[films].T + graph.kin[rated][:, films]).toarray()
    sources, targets = rated < graph.head, films < graph.head
    paths[np.ix_(sources, targets)] += between(
        graph.arrays["taste"], rated[sources], films[targets]
    )
    paths *= liking(np.minimum(history.stars[places], LIKE + 0.5))[:, None]
    affordable = max(FILMS_CITED, TRIAL_RATINGS // max(1, len(history.films) * len(films)))
    return places[best(paths.T, min(TRIED, affordable, len(places))).films]


def _feature_parts(graph: Graph, scorer: Scorer, films: Ints) -> tuple[Ints, Floats]:
    """Some features, and films × those: what the first member's link to each adds to the score."""

    def weight(signal: str) -> Floats:
        head, tail = scorer.head_weights[signal][0], scorer.tail_weights[signal][0]
        return np.where(films < graph.head, head, tail)[:, None]

    profiles, common = scorer.signals.profiles, graph.arrays["common"]
    links = sum(weight(name) * profiles[name][1][0] for name in ("features", "aversion"))
    # A genre that the member has never liked is no reason, however its link came out.
    kept = scorer.signals.kept
    own = slice(kept.indptr[1])
    liked = graph.traits[kept.films[own][kept.stars[own] >= CITED_STARS], t.FEATURES].any(axis=0)
    common_parts = (links * liked * graph.traits[films, t.FEATURES])[:, : len(common)]
    rare = graph.rare[films]
    people = np.unique(rare.indices)
    rare_parts = rare[:, people].toarray() * scorer.signals.links[[0]][:, people].toarray()
    return np.append(common, people), np.hstack([common_parts, weight("links") * rare_parts])


def _largest(parts: Floats, n: int, smallest: float) -> Ints:
    order = np.argsort(-parts, kind="stable")[:n]
    return order[parts[order] >= smallest]
