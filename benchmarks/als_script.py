"""What someone would write instead of `movierec train`: a release's zip in, LISTS.csv out."""

import sys
import time
import zipfile

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

TOP = 100

started = time.perf_counter()
with zipfile.ZipFile(sys.argv[1]) as release:
    name = next(name for name in release.namelist() if name.endswith("ratings.csv"))
    ratings = pd.read_csv(release.open(name), usecols=["userId", "movieId", "rating"])
rows, users = pd.factorize(ratings["userId"])
columns, movies = pd.factorize(ratings["movieId"])
matrix = sparse.csr_matrix((ratings["rating"] / 5, (rows, columns)), dtype=np.float32)
with threadpool_limits(1, "blas"):  # as implicit advises
    model = AlternatingLeastSquares(factors=64, iterations=10)
    model.fit(matrix, show_progress=False)
    print(f"read and fitted in {time.perf_counter() - started:.1f} s")
    best, _scores = model.recommend(np.arange(len(users)), matrix, N=TOP)
lists = {
    "userId": np.repeat(users, TOP),
    "movieId": movies[best.ravel()],
    "rank": np.tile(np.arange(1, TOP + 1), len(users)),
}
pd.DataFrame(lists).to_csv(sys.argv[2], index=False)
