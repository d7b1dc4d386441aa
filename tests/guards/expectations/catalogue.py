from movierec.catalogue.datasets.models import Dataset, DatasetJob
from movierec.catalogue.enrichment.models import EnrichmentJob
from tests.guards.rules import ADMINS, Url


def furnish(world):
    world.dataset = Dataset.objects.create(name="old")
    world.dataset_job = DatasetJob.objects.create(action="load", name="old", state="done")
    world.enrichment_job = EnrichmentJob.objects.create(kind="search", state="done")


URLS = {
    "manage_curation": Url(GET=ADMINS),
    "curation_add": Url(GET=ADMINS, POST=ADMINS),
    "curation_edit": Url("film", GET=ADMINS, POST=ADMINS),
    "curation_confirm": Url("film", POST=ADMINS),
    "curation_delete": Url("film", POST=ADMINS),
    "curation_twins": Url("film", GET=ADMINS),
    "curation_merge": Url("film", "other_film", POST=ADMINS),
    "manage_catalogue": Url(GET=ADMINS),
    "catalogue_update": Url(POST=ADMINS),
    "catalogue_stop": Url(POST=ADMINS),
    "api:catalogue": Url(GET=ADMINS),
    "api:catalogue_wikidata": Url(POST=ADMINS, DELETE=ADMINS),
    "api:catalogue_imdb": Url(POST=ADMINS, DELETE=ADMINS),
    "manage_datasets": Url(GET=ADMINS),
    "dataset_load": Url(POST=ADMINS),
    "dataset_remove": Url("dataset", POST=ADMINS),
    "dataset_job_cancel": Url("dataset_job", POST=ADMINS),
    "manage_enrichment": Url(GET=ADMINS),
    "enrichment_wikidata": Url(POST=ADMINS),
    "enrichment_wikipedia": Url(POST=ADMINS),
    "enrichment_languages": Url(POST=ADMINS),
    "api:enrichment_wikipedia": Url(GET=ADMINS, PUT=ADMINS),
    "enrichment_tmdb": Url(POST=ADMINS),
    "enrichment_start": Url(POST=ADMINS),
    "enrichment_cancel": Url("enrichment_job", POST=ADMINS),
    "enrichment_add": Url("enrichment_job", POST=ADMINS),
    "api:curation_unlisted": Url(GET=ADMINS),
    "api:curation_add": Url(POST=ADMINS),
    "api:curation_movie": Url("film", GET=ADMINS, PATCH=ADMINS, DELETE=ADMINS),
    "api:curation_confirm": Url("film", POST=ADMINS),
    "api:curation_merge": Url("film", POST=ADMINS),
    "api:datasets": Url(GET=ADMINS, POST=ADMINS),
    "api:dataset": Url("dataset", GET=ADMINS, DELETE=ADMINS),
    "api:dataset_job": Url("dataset_job", GET=ADMINS),
    "api:dataset_job_cancel": Url("dataset_job", POST=ADMINS),
    "api:enrichment_wikidata": Url(GET=ADMINS, PUT=ADMINS),
    "api:enrichment_tmdb": Url(GET=ADMINS, PUT=ADMINS),
    "api:enrichment_jobs": Url(GET=ADMINS, POST=ADMINS),
    "api:enrichment_job": Url("enrichment_job", GET=ADMINS),
    "api:enrichment_job_cancel": Url("enrichment_job", POST=ADMINS),
    "api:enrichment_hits": Url("enrichment_job", GET=ADMINS, POST=ADMINS),
}
