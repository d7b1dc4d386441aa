from django.apps import AppConfig

from movierec.users.signals import site_opening


def check_terms(**kwargs: object) -> None:
    from movierec.catalogue.enrichment.services import refuse_to_republish

    refuse_to_republish()


class EnrichmentConfig(AppConfig):
    name = "movierec.catalogue.enrichment"

    def ready(self) -> None:
        site_opening.connect(check_terms)
