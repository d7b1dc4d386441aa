from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate


def create_cache_table(using: str, **kwargs: Any) -> None:
    """The rate limits are counted there, and `migrate` alone would leave it out."""
    call_command("createcachetable", database=using)


class UsersConfig(AppConfig):
    name = "movierec.users"

    def ready(self) -> None:
        post_migrate.connect(create_cache_table, sender=self)
