from filtering.training.runs import live_run
from tests.guards.rules import ADMINS, Url


def furnish(world):
    world.run = live_run()


URLS = {
    "catalogue_crowd": Url(POST=ADMINS),
    "api:crowd": Url(GET=ADMINS, POST=ADMINS, DELETE=ADMINS),
    "manage_training": Url(GET=ADMINS, POST=ADMINS),
    "training_make_live": Url("run", POST=ADMINS),
    "training_cancel": Url("run", POST=ADMINS),
    "api:training_runs": Url(GET=ADMINS, POST=ADMINS),
    "api:training_run": Url("run", GET=ADMINS),
    "api:training_make_live": Url("run", POST=ADMINS),
    "api:training_cancel": Url("run", POST=ADMINS),
    "api:training_status": Url(GET=ADMINS),
    "metrics": Url(GET=ADMINS),
}
