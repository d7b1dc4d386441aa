"""The real settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["MOVIEREC_HOME"] = tempfile.mkdtemp(prefix="movierec-test-")
atexit.register(shutil.rmtree, os.environ["MOVIEREC_HOME"], ignore_errors=True)
# An operator's own DATABASE_URL or REDIS_URL must never receive test data.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""

from movierec.settings import *  # noqa: F403
from movierec.settings import DATABASES, HOME

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# The `work` fixture runs what is sent here. Tests marked `processes` use the real brokers.
CELERY_BROKER_URL = "memory://"

# No test may reach an outside service. Those that need one start a stand-in.
TEXT_ENCODER = "off"
WIKIDATA_SPARQL_URLS = ["nowhere://"]
WIKIDATA_API_URL = WIKIPEDIA_API_URL = IMDB_FILES_URL = "nowhere://"
