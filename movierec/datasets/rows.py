from movierec.readers.rows import *  # noqa: F403
