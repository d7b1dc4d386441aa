"""`hybrid`: the graph of members, films and features, with learned weights."""

from filtering.engine.hybrid.model import Hybrid

__all__ = ["Hybrid"]
