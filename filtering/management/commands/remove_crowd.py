from typing import Any

from django.core.management import BaseCommand, CommandError

from filtering.crowd.services import current_crowd, remove_crowd


class Command(BaseCommand):
    help = "Remove the site's crowd. The next training does without it."

    def handle(self, **options: Any) -> None:
        if not current_crowd():
            raise CommandError("The site has no crowd.")
        while current_crowd():  # The first call may only stop a download.
            remove_crowd()
