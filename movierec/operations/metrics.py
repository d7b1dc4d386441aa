"""Prometheus metrics: requests as counted by the web processes, the rest read when scraped."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from filtering.queries import live_run, site_status
from movierec.core.disk import disk_is_full
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import job_kinds
from movierec.users.tokens import bearer_secret, token_holder

RESPONSES = Counter("movierec_responses", "Responses sent.", ["route", "status"], registry=None)
SECONDS = Histogram(
    "movierec_request_seconds",
    "Time to answer a request.",
    ["route"],
    buckets=[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registry=None,
)


def count_request(route: str, status: int, seconds: float) -> None:
    # The counts are in a mapped file, and writing to that on a full disk kills the process.
    if disk_is_full():
        return
    RESPONSES.labels(route, status).inc()
    SECONDS.labels(route).observe(seconds)


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not _is_operator(request):
        return HttpResponse(
            "Only operators can read the metrics.\n",
            content_type="text/plain",
            status=403 if request.user.is_authenticated else 401,
            headers={"WWW-Authenticate": "Bearer"},
        )
    registry = CollectorRegistry()
    registry.register(SiteCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(RESPONSES)
        registry.register(SECONDS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _is_operator(request: HttpRequest) -> bool:
    secret = bearer_secret(request)
    if secret and constant_time_compare(secret, settings.METRICS_TOKEN):
        return True
    user = token_holder(request) if secret else request.user
    return bool(user and user.is_staff)


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        status, run = site_status(), live_run()
        gauges = [
            ("broker_up", "Whether the broker answers.", status.queues is not None),
            ("queue_lag_seconds", "How long the oldest queued job has waited.", status.queue_lag),
            ("members", "Accounts.", status.members),
            ("stale_lists", "Members whose list is behind.", status.stale_lists),
            ("model_up", "Whether a sound model is live.", bool(run and run.usable)),
        ]
        if run and run.data_at:
            read_at = run.data_at.timestamp()
            gauges.append(("model_data_timestamp_seconds", "When its data was read.", read_at))
        if run and run.ndcg is not None:
            gauges.append(("model_ndcg", "Its accuracy on held-out ratings.", run.ndcg))
        for name, meaning, value in gauges:
            yield GaugeMetricFamily(f"movierec_{name}", meaning, value)

        waiting = GaugeMetricFamily("movierec_queue_tasks", "Tasks waiting.", labels=["queue"])
        for queue, length in (status.queues or {}).items():
            waiting.add_metric([queue], length)
        yield waiting

        jobs = GaugeMetricFamily("movierec_jobs", "Background jobs.", labels=["kind", "state"])
        for kind in job_kinds():
            counts = dict(
                kind._default_manager.order_by().values_list("state").annotate(Count("pk"))
            )
            for state in JobState.values:
                jobs.add_metric([kind._meta.label_lower, state], counts.get(state, 0))
        yield jobs
