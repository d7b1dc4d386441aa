"""Other libraries' recommenders, and the settings to try for each. Needs the `peers` group."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from irspack import DenseSLIMRecommender, RP3betaRecommender
from irspack.utils.id_mapping import retrieve_recommend_from_score
from scipy import sparse
from threadpoolctl import threadpool_limits

from filtering.engine.core.data import ABSENT, Histories
from filtering.engine.hybrid.threads import thread_count

Grid = dict[str, list[Any]]
MEMBERS_AT_ONCE = 1024


def interactions(histories: Histories, given: str) -> sparse.csr_matrix:
    """What a peer is given: "stars", "likes" (four stars and up) or "seen"."""
    stars = histories.stars
    values = {"stars": stars / 5, "likes": stars >= 4, "seen": stars > 0}[given]
    matrix = sparse.csr_matrix(histories.matrix(values), copy=True)
    matrix.eliminate_zeros()
    return matrix


def ease(histories: Histories, n: int, given: str, reg: float) -> np.ndarray:
    return _irspack(DenseSLIMRecommender, histories, n, given, reg=reg)


def rp3beta(histories: Histories, n: int, given: str, **settings: Any) -> np.ndarray:
    return _irspack(RP3betaRecommender, histories, n, given, n_threads=thread_count(), **settings)


def als(histories: Histories, n: int, given: str, **settings: Any) -> np.ndarray:
    threads = thread_count()
    # implicit has threads of its own, and asks that BLAS have one.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            iterations=15, num_threads=threads, random_state=0, **settings
        )
        model.fit(interactions(histories, given), show_progress=False)
        rated = sparse.csr_matrix(histories.matrix())
        return model.recommend(np.arange(len(histories)), rated, n)[0]


def svd(histories: Histories, asked: Histories, **settings: Any) -> np.ndarray:
    """Surprise's predicted stars for each rating of `asked`."""
    table = pd.DataFrame({"u": histories.members, "i": histories.films, "r": histories.stars})
    ratings = surprise.Dataset.load_from_df(table, surprise.Reader(rating_scale=(0.5, 5)))
    model = surprise.SVD(random_state=0, **settings).fit(ratings.build_full_trainset())
    pairs = zip(asked.members.tolist(), asked.films.tolist(), strict=True)
    return np.array([model.predict(member, film).est for member, film in pairs])


# Each setting's values are in order, and the search starts from the middle one.
RANKERS: dict[str, tuple[Callable[..., np.ndarray], Grid]] = {
    "EASE": (
        ease,
        {
            "given": ["likes", "stars", "seen"],
            "reg": [25, 50, 100, 200, 400, 800, 1600, 3200, 6400],
        },
    ),
    "RP3beta": (
        rp3beta,
        {
            "given": ["likes", "stars", "seen"],
            "beta": [0, 0.2, 0.4, 0.6, 0.8],
            "alpha": [0.2, 0.4, 0.6, 0.8, 1],
            "top_k": [100, 300, 1000],
        },
    ),
    "ALS": (
        als,
        {
            "given": ["likes", "stars", "seen"],
            "factors": [8, 16, 32, 64, 128],
            "regularization": [1, 3, 10, 30, 100],
            "alpha": [1, 2, 4],
        },
    ),
}
SVD_GRID: Grid = {
    "reg_all": [0.04, 0.06, 0.08, 0.1, 0.13],
    "n_epochs": [25, 40, 60],
    "init_std_dev": [0.01, 0.03, 0.1],
    "lr_all": [0.01],
}


def _irspack(kind: type, histories: Histories, n: int, given: str, **settings: Any) -> np.ndarray:
    # Unrated films would only make its matrices larger.
    films = np.flatnonzero(histories.popularity)
    model = kind(interactions(histories, given)[:, films], **settings).learn()
    rated = histories.matrix()[:, films]
    lists = np.full((len(histories), n), ABSENT)
    for first in range(0, len(histories), MEMBERS_AT_ONCE):
        last = min(first + MEMBERS_AT_ONCE, len(histories))
        scores = np.ascontiguousarray(model.get_score_block(first, last), dtype=np.float32)
        scores[rated[first:last].nonzero()] = -np.inf
        found = retrieve_recommend_from_score(scores, [], n, thread_count())
        for row, pairs in zip(lists[first:last], found, strict=True):
            row[: len(pairs)] = films[[film for film, _ in pairs]]
    return lists
