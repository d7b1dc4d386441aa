from django.conf import settings

from movierec.celery import app


def test_the_schedule_lists_every_sweep_and_nothing_unknown():
    app.loader.import_default_modules()
    scheduled = {entry["task"] for entry in app.conf.beat_schedule.values()}
    assert {name for name in app.tasks if name.endswith(".sweep")} <= scheduled
    assert set(settings.SWEEPS) <= set(app.tasks)
