from movierec.readers.movielens import *  # noqa: F403
