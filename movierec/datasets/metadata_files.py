from movierec.readers.metadata import *  # noqa: F403
