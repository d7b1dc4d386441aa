from filtering.queries import live_run
from movierec.celery import app
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.core.jobs.services import perform, retry, start
from movierec.discovery.models import CollectionBuild


@app.task
def sweep() -> None:
    """Rebuild the collections once for each model that goes live."""
    run = live_run()
    if not run or CollectionBuild.objects.filter(state__in=UNFINISHED).exists():
        return
    build, created = CollectionBuild.objects.defer("panel").get_or_create(run_id=run.pk)
    if created:
        start(build)
    elif build.state != JobState.DONE:
        retry([build])


@app.task
def build_collections(pk: int) -> None:
    # Imported here, so that only the process that does this work loads SciPy's clustering.
    from movierec.discovery import building

    perform(CollectionBuild, pk, building.build_collections)
