"""What someone would write instead of `movierec train`: RATINGS.csv in, LISTS.csv out."""

import sys

import numpy as np
import pandas as pd
from irspack import DenseSLIMRecommender
from scipy import sparse

TOP = 100

ratings = pd.read_csv(sys.argv[1], usecols=["userId", "movieId", "rating"])
rows, users = pd.factorize(ratings["userId"])
columns, movies = pd.factorize(ratings["movieId"])
matrix = sparse.csr_matrix((ratings["rating"] / 5, (rows, columns)))
scores = DenseSLIMRecommender(matrix, reg=300).learn().get_score_remove_seen(np.arange(len(users)))
best = np.argpartition(-scores, TOP, axis=1)[:, :TOP]
best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, axis=1)), axis=1)
lists = {
    "userId": np.repeat(users, TOP),
    "movieId": movies[best.ravel()],
    "rank": np.tile(np.arange(1, TOP + 1), len(users)),
}
pd.DataFrame(lists).to_csv(sys.argv[2], index=False)
