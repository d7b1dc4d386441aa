from movierec.celery import app
from movierec.media.servers.sync import posters, running, schedule


@app.task
def run_sync(pk: int) -> None:
    running.perform_sync(pk=pk)


@app.task
def delete_unused_posters() -> None:
    posters.delete_unused()


@app.task
def sweep() -> None:
    schedule.start_due_syncs()
