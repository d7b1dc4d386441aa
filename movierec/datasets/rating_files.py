from movierec.readers.ratings import *  # noqa: F403
