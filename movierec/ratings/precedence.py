"""Which of one person's two ratings of a film stands. No other code decides that.

A rating takes another's place only if it is certainly newer, so a tie keeps the stored one.
"""

from typing import NamedTuple

HOUR = 3600
# A date comes without its time zone. Somewhere on Earth it begins 14 hours before its UTC
# midnight, and somewhere it ends 36 hours after.
DAY_BEGINS = -14 * HOUR
DAY_ENDS = 36 * HOUR


class Score(NamedTuple):
    """What a `Rating` says, apart from whose it is and of which film."""

    half_stars: int
    time: int = 0
    date_only: bool = False

    def is_newer_than(self, other: "Score") -> bool:
        """True only where that is certain. A rating of unknown time counts as the oldest."""
        if not self.time or not other.time or self.date_only == other.date_only:
            return self.time > other.time
        if self.date_only:
            return self.time + DAY_BEGINS > other.time
        return self.time >= other.time + DAY_ENDS


def newer_sql(new: str, old: str) -> str:
    """`Score.is_newer_than` for bulk SQL, given the names of two tables of ratings.

    The new ratings have exact times, as a data set's do, so they need no `date_only` column.
    """
    return (
        f"CASE WHEN {old}.date_only AND {old}.time > 0 THEN {new}.time >= {old}.time + {DAY_ENDS}"
        f" ELSE {new}.time > {old}.time END"
    )
