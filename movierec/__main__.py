"""The `movierec` command."""

import gc
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    BaseCommand,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import OperationalError
from django.utils.log import configure_logging

from movierec.operations.schema import check_sqlite_version, ensure_current

# These need no tables, or manage the schema themselves.
WITHOUT_SCHEMA = {
    "check",
    "compilemessages",
    "dbshell",
    "diffsettings",
    "health",
    "makemessages",
    "makemigrations",
    "migrate",
    "showmigrations",
    "spectacular",
    "sqlmigrate",
}
# These only start and watch other processes, so they need no apps loaded.
SERVERS = {"demo", "serve", "web"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")
    arguments = sys.argv[1:]
    if arguments in (["version"], ["--version"]):
        from importlib.metadata import version

        print(version("movierec"))
        return
    if "runserver" not in arguments:
        # The system checks import every page, which is slow. `movierec check` runs them.
        BaseCommand.requires_system_checks = []
    is_server = bool(arguments) and arguments[0] in SERVERS
    try:
        if is_server:
            configure_logging(settings.LOGGING_CONFIG, settings.LOGGING)
        else:
            _set_up()
            check_sqlite_version()
            if _needs_schema(arguments):
                ensure_current()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except OSError as error:
        sys.exit(f"The data folder can't be used; set MOVIEREC_HOME to another. {error}")
    except OperationalError as error:
        sys.exit(f"The database can't be used: {str(error).strip()}")
    if is_server:
        command = load_command_class("movierec.operations", arguments[0])
        command.run_from_argv(["movierec", *arguments])
    else:
        execute_from_command_line(["movierec", *arguments])


def _set_up() -> None:
    # Imports make many objects and almost no garbage.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()


def _needs_schema(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    return arguments[0] in get_commands().keys() - WITHOUT_SCHEMA


if __name__ == "__main__":
    main()
