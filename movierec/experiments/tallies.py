"""Counting what came of an A/B test's impressions."""

from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from filtering.evaluation.metrics import HIT_STARS, Interval
from filtering.evaluation.significance import MIN_MEMBERS, MIN_SUCCESSES, Arm, lead_of
from filtering.queries import in_challenge
from movierec.experiments.models import ABTest, ABVerdict
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing

NEEDED = {"members": MIN_MEMBERS, "successes": MIN_SUCCESSES}  # before there is a verdict
QUICK_IMPRESSIONS = 2000  # Up to this many are tallied within a request, and more by the sweep.


def tally(test: ABTest) -> None:
    """Bring the results up to date. After the test's end, forget who was shown what."""
    test.tallied_at, test.final = timezone.now(), test.ended_at is not None
    test.results = summarise(*arms_of(test))
    with transaction.atomic():
        row = ABTest.objects.filter(pk=test.pk, final=False)
        row.update(results=test.results, tallied_at=test.tallied_at, final=test.final)
        if test.final:
            test.impressions.all().delete()


def tally_if_quick(test: ABTest) -> None:
    if not test.final and not test.impressions.all()[QUICK_IMPRESSIONS:].exists():
        tally(test)


def arms_of(test: ABTest) -> tuple[Arm, Arm]:
    """The control's members and the challenger's."""
    end = test.ended_at or timezone.now()
    same = {"user": OuterRef("user"), "movie": OuterRef("movie")}
    saved = Mark.objects.filter(
        **same, kind=MarkKind.WATCHLIST, created_at__range=(OuterRef("shown_at"), end)
    )
    # A film is unrated when it is shown. The dates keep out old ratings imported since.
    liked = Rating.objects.filter(
        **same,
        half_stars__gte=2 * HIT_STARS,
        time__range=(int(test.started_at.timestamp()), int(end.timestamp())),
    )
    watched = Viewing.objects.filter(**same, date__range=(test.started_at.date(), end.date()))
    # Kept once seen, since a film leaves the watchlist when it is watched or rated.
    taken = Exists(saved) | Exists(liked) | Exists(watched)
    test.impressions.filter(taken, taken=False).update(taken=True)
    members = test.impressions.values_list("user").annotate(
        shown=Count("pk"), successes=Count("pk", filter=Q(taken=True))
    )
    rows = np.array(list(members), dtype=np.int64).reshape(-1, 3)
    challenged = np.array([in_challenge(pk, test.challenger_id) for pk in rows[:, 0]], dtype=bool)
    counts = rows[:, 1:].astype(np.float64)
    return Arm(*counts[~challenged].T), Arm(*counts[challenged].T)


def summarise(control: Arm, challenger: Arm) -> dict[str, Any]:
    lead = lead_of(challenger, control)
    if lead is None:
        verdict = ABVerdict.TOO_LITTLE_DATA
    elif lead.low <= 0 <= lead.high:
        verdict = ABVerdict.NO_DIFFERENCE
    else:
        verdict = ABVerdict.CHALLENGER_WINS if lead.value > 0 else ABVerdict.CONTROL_WINS
    return {
        "verdict": verdict.value,
        "lead": lead and _plain(lead),
        "control": _described(control),
        "challenger": _described(challenger),
    }


def _described(arm: Arm) -> dict[str, Any]:
    return {
        "members": len(arm.shown),
        "shown": int(arm.shown.sum()),
        "taken": int(arm.taken.sum()),
        "share": _plain(arm.share),
    }


def _plain(estimate: Interval) -> dict[str, float | None]:
    return {name: None if np.isnan(value) else value for name, value in estimate._asdict().items()}
