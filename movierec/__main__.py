"""The `movierec` command."""

import gc
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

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
# These begin by running `prepare`, which migrates and collects the static files.
SERVERS = {"demo", "serve", "web"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")
    arguments = sys.argv[1:]
    if arguments in (["version"], ["--version"]):
        from importlib.metadata import version

        print(version("movierec"))
        return
    command = arguments[0] if arguments else ""
    if command in SERVERS:
        os.environ["MOVIEREC_STATIC_COLLECTED"] = "true"
    try:
        _set_up()
        check_sqlite_version()
        needs_schema = command in get_commands().keys() - WITHOUT_SCHEMA - SERVERS
        if needs_schema and not {"-h", "--help"} & set(arguments):
            ensure_current()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except OSError as error:
        sys.exit(f"The data folder, MOVIEREC_HOME, can't be used. {error}")
    except OperationalError as error:
        sys.exit(f"The database can't be used: {str(error).strip()}")
    if _runs_system_checks(command):
        # They import every page, which is slow. `movierec check` runs them.
        arguments.insert(1, "--skip-checks")
    execute_from_command_line(["movierec", *arguments])


def _set_up() -> None:
    # Imports make many objects and almost no garbage.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
    gc.set_threshold(10_000)  # Python's 700 slows bulk loads, which make many objects.


def _runs_system_checks(command: str) -> bool:
    app = get_commands().get(command)
    return bool(app and load_command_class(app, command).requires_system_checks)


if __name__ == "__main__":
    main()
