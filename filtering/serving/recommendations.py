"""Going away: use `filtering.queries`."""

from filtering.serving.member_lists import recommend

__all__ = ["recommend"]
