"""Going away: use `stored_lists`."""

from filtering.serving.stored_lists import CHUNK
from filtering.serving.stored_lists import chunks_due as stale_chunks

__all__ = ["CHUNK", "stale_chunks"]
