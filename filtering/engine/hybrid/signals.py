"""The signals. Each is declared here once, for scoring, tuning and reasons alike.

A signal's value is a member's profile times a film's description. The description is some columns
of the film's vector, or its links to people and keywords, or its weights from other films.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from filtering.engine.core.model import ReasonKind
from filtering.engine.hybrid.films import COLUMNS
from filtering.engine.hybrid.graph import LINKS, TRANSITIONS
from filtering.engine.hybrid.profiles import Profiles

EASE = "ease"


class Signal(NamedTuple):
    basis: slice | str  # columns of the film's vector, or the name of a matrix
    profile: Callable[[Profiles], Any] = Profiles.ones
    reason: ReasonKind | None = None  # for a signal about the film alone: how to word it


OTHER_LINKS = ("writer", "cast", "keyword", "country", "studio", "series")
ACCLAIM_AND_SQUARE = slice(COLUMNS["acclaim"].start, COLUMNS["acclaim_squared"].stop)

SIGNALS = {
    # What is known of the film.
    "fame": Signal(COLUMNS["fame"], reason="well_known"),
    "acclaim": Signal(COLUMNS["acclaim"], reason="acclaimed"),
    "newness": Signal(COLUMNS["newness"], lambda p: p.activity(p.config.newness_days), "new"),
    "mean_rating": Signal(COLUMNS["mean_rating"], reason="popular"),
    "trend": Signal(COLUMNS["trend"], lambda p: p.activity(p.config.trend_days), "trending"),
    "niche": Signal(COLUMNS["niche"]),
    # Content-based filtering: how the film's facts match those of the member's films.
    "acclaim_affinity": Signal(ACCLAIM_AND_SQUARE, lambda p: p.closeness("acclaim")),
    "era": Signal(COLUMNS["eras"], Profiles.era_lift),
    "genre": Signal(COLUMNS["categories"], lambda p: p.category_lift("genre", "keyword")),
    "country": Signal(COLUMNS["categories"], lambda p: p.category_lift("country")),
    "director": Signal(LINKS, lambda p: p.link_lift("director")),
    "other_links": Signal(LINKS, lambda p: p.link_lift(*OTHER_LINKS)),
    # Collaborative filtering: what people with similar histories have liked.
    "ease": Signal(EASE, Profiles.head_likes),
    "sequence": Signal(TRANSITIONS, Profiles.head_latest),
    "audience": Signal(COLUMNS["audience"], Profiles.audience),
    "rating_factors": Signal(COLUMNS["rating_factors"], Profiles.rating_factors),
    # The same from a borrowed crowd.
    "crowd_fame": Signal(COLUMNS["crowd_fame"]),
    "crowd_tastes": Signal(COLUMNS["crowd_tastes"], Profiles.crowd_tastes),
    "crowd_stars": Signal(COLUMNS["crowd_stars"], Profiles.crowd_stars),
    # What the member insists on, has turned down or has switched off.
    "firm_categories": Signal(COLUMNS["categories"], Profiles.firm_categories),
    "firm_links": Signal(LINKS, Profiles.firm_links),
}
