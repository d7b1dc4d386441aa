"""Static files, which WhiteNoise serves compressed and under names that change when they do."""

from django.conf import settings
from django.contrib.staticfiles.management.commands import collectstatic
from django.core.files import locks
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Source maps, and the parts of libraries that no page of ours loads.
UNUSED = ["*.map", "django_htmx/ext/*", "redoc", "rest_framework"]


class StaticStorage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True
    # Django's patterns, less those that follow links to source maps.
    patterns = tuple(
        (files, tuple(rule for rule in rules if "sourceMappingURL" not in str(rule)))
        for files, rules in CompressedManifestStaticFilesStorage.patterns
    )


def collect() -> None:
    """Bring the copies in the data folder up to date. Servers that start together take turns."""
    command = collectstatic.Command()
    command.storage = StaticStorage(location=settings.HOME / "static")
    with (settings.HOME / "static.lock").open("w") as file:
        locks.lock(file, locks.LOCK_EX)
        call_command(command, interactive=False, ignore_patterns=UNUSED, verbosity=0)
