"""`hybrid`: the graph of members, films and features, with learned edges and a learned mix."""

from filtering.engine.hybrid.model import Hybrid

__all__ = ["Hybrid"]
