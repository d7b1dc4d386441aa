"""One training run, from the database to every member's stored list."""

import contextlib
import logging
import time
from collections.abc import Iterator

import numpy as np
from django.core.exceptions import ValidationError
from django.db import DatabaseError, transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from filtering.engine.core.data import ABSENT
from filtering.engine.core.memory import NotEnoughMemory, check_memory
from filtering.engine.core.model import Model
from filtering.engine.registry import DEFAULT_MODEL, model_class
from filtering.models import MODEL_FORMAT, TrainingRun, Trigger
from filtering.serving import stored_lists
from filtering.serving.scorer import MemberScorer
from filtering.serving.trained_model import TrainedModel, arrays_to_store
from filtering.training import model_files, runs
from filtering.training.census import changed_much, take_census
from filtering.training.loading import SiteData, load_site
from filtering.training.pruning import prune_models
from movierec.core.bulk import batches
from movierec.core.jobs import services as jobs
from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.services import JobFailed, Progress
from movierec.movies.models import Movie
from movierec.opinions.models import CommentOpinion, Tone
from movierec.ratings.models import Mark, MutedFeature, Rating, Viewing
from movierec.users.models import User

logger = logging.getLogger(__name__)

LISTS_STAGE = gettext_noop("Storing lists")
LISTS_START = 0.7
MEMBERS_CHECKED = 20


def train_now(
    *, model_name: str = DEFAULT_MODEL, may_tune: bool = True, echo: Progress | None = None
) -> TrainingRun:
    """Train in this process, in place of any run that is under way."""
    runs.refuse_during_ab_test()
    run = TrainingRun(trigger=Trigger.COMMAND, model_name=model_name, may_tune=may_tune)
    while not runs.try_to_add(run):
        if under_way := runs.unfinished_run():
            jobs.cancel(under_way)
    jobs.perform(TrainingRun, run.pk, train, echo)
    run.refresh_from_db()
    return run


def train(run: TrainingRun, progress: Progress) -> None:
    Training(run, progress).perform()


class Training:
    def __init__(self, run: TrainingRun, progress: Progress) -> None:
        self.run = run
        self.progress = progress
        self.kind = model_class(run.model_name)
        # A command has no workers to share with, and someone is waiting for it.
        self.alone = run.trigger == Trigger.COMMAND

    def perform(self) -> None:
        run = self.run
        if run.role:  # An earlier attempt got as far as the lists.
            self.share_out_lists()
            return
        run.seconds = []
        with self.stage(gettext_noop("Reading ratings"), 0):
            run.data_at, run.census = timezone.now(), take_census()
            members = User.objects.filter(is_member=True).order_by("pk")
            versions = dict(members.values_list("pk", "taste_version"))
            site = load_site()
            run.save(update_fields=["data_at", "census"])
        try:
            check_memory(self.kind, site.data)
        except NotEnoughMemory as error:
            raise JobFailed(error) from error
        self.settle_tuning(site)
        if not self.alone:  # A command's run is measured afterwards, by the sweep.
            self.measure(site)
        with self.stage(gettext_noop("Learning"), 0.45):
            model = self.kind.fit(site.data, run.tuning)
        with self.stage(gettext_noop("Saving the model"), 0.65):
            live = self.save(model, site)
        del model  # From here on, the mapped file serves.

        if run.goes_live and not run.held_back:
            with transaction.atomic():
                self.progress(LISTS_STAGE, LISTS_START)  # It stops here if it was cancelled.
                try:
                    runs.make_live(run)
                except ValidationError as error:
                    raise JobFailed(error.message) from error
            if self.alone:
                self.store_lists(live, site, versions)
            else:
                del site
                self.share_out_lists()
        prune_models()

    @contextlib.contextmanager
    def stage(self, name: str, share: float) -> Iterator[None]:
        self.progress(name, share)
        started = time.perf_counter()
        yield
        self.run.seconds.append([name, round(time.perf_counter() - started, 3)])
        self.run.save(update_fields=["seconds"])

    def settle_tuning(self, site: SiteData) -> None:
        """Reuse this kind of model's last settings, unless the data has changed much since."""
        run = self.run
        tuned = TrainingRun.objects.filter(model_name=run.model_name, tuned_on__isnull=False)
        last = (
            tuned.filter(held_back=False, data_removed=False, manifest__format=MODEL_FORMAT)
            .order_by("pk")
            .last()
        )
        if last and last.tuned_on and not changed_much(last.tuned_on, run.census):
            run.tuning, run.tuned_on = last.tuning, last.tuned_on
        elif run.may_tune:
            with self.stage(gettext_noop("Tuning"), 0.1):
                run.tuning, run.tuned_on = self.kind.tune(site.data), run.census
        run.save(update_fields=["tuning", "tuned_on"])

    def measure(self, site: SiteData) -> None:
        from filtering.training import quality_check

        run, live = self.run, runs.live_run()
        with self.stage(gettext_noop("Measuring accuracy"), 0.3):
            quality_check.measure(run, site)
            if run.trigger == Trigger.SCHEDULE and live and live.usable:
                run.held_back = quality_check.clearly_worse(run, live, site)
                run.save(update_fields=["held_back"])

    def save(self, model: Model, site: SiteData) -> TrainedModel:
        """Store the model, then read it back and try it."""
        run = self.run
        try:
            prune_models()
            run.manifest = model_files.save(run.key, arrays_to_store(model, site))
        except DatabaseError:
            raise
        except Exception as error:  # Each kind of store has errors of its own.
            with contextlib.suppress(Exception):
                model_files.delete([str(run.key)])
            logger.exception("The model of run %s could not be saved", run.pk)
            raise JobFailed(
                gettext_noop("The model could not be saved. Is the store full? The log says more.")
            ) from error
        live = TrainedModel(run)
        some = site.data.histories.take(np.arange(min(MEMBERS_CHECKED, len(site.raters))))
        if len(some) and not np.isfinite(live.engine.score(some)).all():
            raise JobFailed(gettext_noop("The new model gives scores that are not numbers."))
        run.save(update_fields=["manifest"])
        return live

    def store_lists(self, live: TrainedModel, site: SiteData, versions: dict[int, int]) -> None:
        """Store every member's list, from the histories already in memory where those are whole."""
        with self.stage(LISTS_STAGE, LISTS_START):
            rows = dict(zip(versions, site.raters.positions(list(versions)).tolist(), strict=True))
            more = _members_with_more_history()
            whole = [pk for pk, row in rows.items() if row != ABSENT and pk not in more]
            catalogue = self.run.census["catalogue_version"]
            for done, chunk in enumerate(batches(whole, stored_lists.CHUNK)):
                self.report_lists(done * stored_lists.CHUNK / len(whole))
                histories = site.data.histories.take([rows[pk] for pk in chunk])
                scorer = MemberScorer(live, chunk, histories)
                stored_lists.store_chunk(
                    scorer, {pk: versions[pk] for pk in chunk}, catalogue, None
                )
            for first, last in stored_lists.chunks_due():
                stored_lists.refresh_lists(first=first, last=last)

    def share_out_lists(self) -> None:
        """Offer the chunks to all workers, and work through them from the other end meanwhile."""
        with self.stage(LISTS_STAGE, LISTS_START):
            chunks = stored_lists.chunks_due()
            for first, last in chunks[:-1]:
                enqueue("filtering.tasks.refresh_chunk", first, last)
            for done, (first, last) in enumerate(reversed(chunks)):
                self.report_lists(done / len(chunks))
                stored_lists.refresh_lists(first=first, last=last)

    def report_lists(self, share: float) -> None:
        self.progress(LISTS_STAGE, LISTS_START + (1 - LISTS_START) * share)


def _members_with_more_history() -> set[int]:
    """Those whose lists also depend on switched-off features, comments or untrained films."""
    others = Movie.objects.exclude(pk__in=Movie.objects.recommendable().values("pk"))
    tables = [model.objects.filter(movie__in=others) for model in (Rating, Viewing, Mark)]
    muting = MutedFeature.objects.values_list("user", flat=True)
    commenting = CommentOpinion.objects.filter(tone__in=Tone.values).values_list("comment__user")
    return set(muting.union(commenting, *(rows.values_list("user") for rows in tables)))
