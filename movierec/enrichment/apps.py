from django.apps import AppConfig


class EnrichmentConfig(AppConfig):
    name = "movierec.enrichment"

    def ready(self) -> None:
        from movierec.enrichment.services import refuse_to_republish
        from movierec.users.signals import site_opening

        site_opening.connect(refuse_to_republish)
