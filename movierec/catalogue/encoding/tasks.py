from movierec.catalogue.encoding import services
from movierec.catalogue.encoding.models import Encoding
from movierec.celery import app
from movierec.core.jobs.services import perform


@app.task
def sweep() -> None:
    services.keep_up()


@app.task
def encode(pk: int) -> None:
    from movierec.catalogue.encoding import work

    perform(Encoding, pk, work.run)
