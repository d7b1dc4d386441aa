from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from movierec.users.queries import member_for_command
from movierec.users.tokens import create_token


class Command(BaseCommand):
    help = "Print a new API token for a member."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", help="a username")

    def handle(self, *args: Any, user: str, **options: Any) -> str:
        try:
            return create_token(user=member_for_command(user), name="create_token")
        except ValidationError as refusal:
            raise CommandError(refusal.messages[0]) from refusal
