from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from movierec.media.servers.services.hooks import create_hook
from movierec.users.queries import member_for_command


class Command(BaseCommand):
    help = "Print a member's new secret address for webhooks and Radarr. Their old one stops."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", help="a username")
        parser.add_argument(
            "--name", help="their name on Jellyfin or Emby (needed if it sends others' plays)"
        )

    def handle(self, *args: Any, user: str, name: str | None, **options: Any) -> str:
        try:
            member = member_for_command(user)
        except ValidationError as refusal:
            raise CommandError(refusal.messages[0]) from refusal
        secret = create_hook(user=member, viewer_name=name and name[:200])
        return f"{settings.SITE_URL}/hooks/{secret}/"
