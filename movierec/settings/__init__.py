"""All settings, driven by the environment."""

import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from movierec.home import prepare_folder, secret_key
from movierec.settings import accounts
from movierec.settings.accounts import *  # noqa: F403
from movierec.settings.catalogue import *  # noqa: F403
from movierec.settings.environment import env

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = Path(env.str("MOVIEREC_HOME", "") or user_data_path("movierec")).expanduser().resolve()
prepare_folder(HOME)

SECRET_KEY = env.str("MOVIEREC_SECRET_KEY", "") or secret_key(HOME)
DEBUG = env.bool("MOVIEREC_DEBUG", False)

# The address

SITE_URL = env.str("MOVIEREC_URL", "").rstrip("/")
site = urlsplit(SITE_URL)
if SITE_URL and not re.fullmatch(r"(?ai)https?://[^/?#@\s]+(/[\w.~-]+)*", SITE_URL):
    raise ImproperlyConfigured(
        "MOVIEREC_URL must look like https://films.example.org or https://home.example:8443/films"
    )
# As browsers name it: in lower case, and without the scheme's own port.
netloc = site.netloc.lower().removesuffix(":443" if site.scheme == "https" else ":80")
SITE_ORIGIN = f"{site.scheme}://{netloc}" if SITE_URL else ""
SITE_PATH = site.path
FORCE_SCRIPT_NAME = SITE_PATH or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = SITE_PATH or "/"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += [host.strip() for host in env.list("MOVIEREC_ALLOWED_HOSTS", default=[])]
if site.hostname:
    ALLOWED_HOSTS.append(f"[{site.hostname}]" if ":" in site.hostname else site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_ORIGIN]

behind_tls = site.scheme == "https"
if behind_tls:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = netloc
    # A scraper and a media server ask the web server directly, and neither signs in.
    SECURE_REDIRECT_EXEMPT = [f"^{re.escape(f'{SITE_PATH}/'[1:])}(metrics$|hooks/)"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind the operator's other sites as well.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# How many proxies add to X-Forwarded-For. With none, anyone could have written that header.
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = env.int("MOVIEREC_PROXIES", 1 if behind_tls else 0)

WEB_WORKERS = env.int("MOVIEREC_WEB_WORKERS", 2)
METRICS_TOKEN = env.str("MOVIEREC_METRICS_TOKEN", "")

# The application

INSTALLED_APPS = [
    "movierec.core.jobs",
    "movierec.core.submissions",
    "movierec.users",
    "movierec.movies",
    "movierec.ratings",
    "movierec.comments",
    "movierec.opinions",
    "movierec.lists",
    "movierec.social.friends",
    "movierec.media.libraries",
    "movierec.media.servers",
    "movierec.cinemas",
    "movierec.catalogue.datasets",
    "movierec.catalogue.enrichment",
    "movierec.catalogue.encoding",
    "filtering",
    "movierec.imports",
    "movierec.social.feed",
    "movierec.clubs",
    "movierec.discovery",
    "movierec.notes",
    "movierec.experiments",
    "movierec.operations",
    "movierec.pages",
    "movierec.api",
    # urls.py finds the admin modules, so that commands don't pay for them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    *accounts.ACCOUNTS_APPS,
]

MIDDLEWARE = [
    "movierec.operations.middleware.RequestMetricsMiddleware",
    "movierec.operations.middleware.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "movierec.core.submissions.history.NoStoreMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "movierec.core.submissions.drafts.DraftMiddleware",
    *accounts.ACCOUNTS_MIDDLEWARE,
]
CSRF_FAILURE_VIEW = "movierec.core.submissions.drafts.csrf_failure"

ROOT_URLCONF = "movierec.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "movierec.users.context_processors.accounts",
            ],
        },
    },
]

STATICFILES_DIRS = [ASSETS / "static"]
STATIC_URL = f"{SITE_PATH}/static/"
# The commands that run a web server set this, and collect the files before it starts.
if env.bool("MOVIEREC_STATIC_COLLECTED", False) and not DEBUG:
    STATIC_ROOT = HOME / "static"
    static_storage = "movierec.operations.static.StaticStorage"
else:
    WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
    static_storage = "django.contrib.staticfiles.storage.StaticFilesStorage"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "https://image.tmdb.org", "https://www.themoviedb.org"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Storage

if database_url := env.str("DATABASE_URL", ""):
    if not database_url.startswith(("postgres", "sqlite")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user@host/database")
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "db.sqlite3"}}
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # WAL lets pages read during a write. IMMEDIATE makes a writer queue at the start of its
    # transaction, where it can wait, instead of failing halfway.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=4194304",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

# The model store: trained models, under models/.
STORAGES: dict[str, dict[str, Any]] = {"staticfiles": {"BACKEND": static_storage}}
store = env.str("MOVIEREC_STORE", "")
if store.startswith("s3://"):
    bucket, _, prefix = store.removeprefix("s3://").partition("/")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "location": prefix.strip("/"),
            "file_overwrite": False,  # as in a folder
            "max_memory_size": 16 * 2**20,  # or a file being read is held whole in memory
        },
    }
else:
    STORAGES["default"] = {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": Path(store or HOME / "store").expanduser().resolve()},
    }

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL:
    if not REDIS_URL.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0")
    if REDIS_URL.startswith("rediss://") and "ssl_cert_reqs=" not in REDIS_URL:
        # Celery would otherwise accept any certificate.
        REDIS_URL += ("&" if "?" in REDIS_URL else "?") + "ssl_cert_reqs=required"
    CACHES = {
        "default": {
            "BACKEND": "movierec.operations.caches.FallbackRedisCache",
            "LOCATION": REDIS_URL,
        }
    }
else:
    CACHES = {
        "default": {
            "BACKEND": "movierec.operations.caches.CountingFileCache",
            "LOCATION": str(HOME / "cache"),
        }
    }

# Language

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("vi", "Tiếng Việt")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "movierec.formats"
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = env.str("MOVIEREC_TIME_ZONE", "UTC")

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "movierec.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "movierec.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "movierec.api.errors.handle",
    "UNICODE_JSON": False,  # Errors echo their input, which may not be encodable.
    "NUM_PROXIES": PROXIES,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "movierec API",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "ServerKindEnum": "movierec.media.libraries.models.ServerKind",
        "ModelEnum": "filtering.engine.registry.MODELS",
        "EnrichmentKindEnum": "movierec.catalogue.enrichment.models.EnrichmentJob.Kind",
    },
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# Training

RETRAIN_MINUTES = env.float("MOVIEREC_RETRAIN_MINUTES", 60)
MODELS_KEPT = env.int("MOVIEREC_MODELS_KEPT", 2)

# The sentence encoder: "hub", a folder or "off". Unset, it is downloaded with the catalogue, and
# serves questions and similar films but not the tone of comments.

TEXT_ENCODER = env.str("MOVIEREC_TEXT_ENCODER", "")

# Jobs. The queues are `training`, `lists` (short tasks) and `jobs` (long ones, such as imports).

SWEEP_SECONDS = env.float("MOVIEREC_SWEEP_SECONDS", 15)
JOBS_AT_ONCE = max(1, env.int("MOVIEREC_JOBS_AT_ONCE", 4))
JOB_SILENCE_SECONDS = env.float("MOVIEREC_JOB_SILENCE_SECONDS", 60)

# The periodic tasks. Each asks the database what is due.
SWEEPS = [
    "filtering.tasks.sweep",
    "movierec.cinemas.tasks.sweep",
    "movierec.core.jobs.tasks.sweep",
    "movierec.discovery.tasks.sweep",
    "movierec.catalogue.encoding.tasks.sweep",
    "movierec.catalogue.enrichment.tasks.sweep",
    "movierec.experiments.tasks.sweep",
    "movierec.imports.tasks.sweep",
    "movierec.media.servers.tasks.sweep",
    "movierec.notes.tasks.sweep",
    "movierec.opinions.tasks.sweep",
    "movierec.users.tasks.sweep",
]
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": SWEEP_SECONDS, "options": {"expires": 4 * SWEEP_SECONDS}}
    for task in SWEEPS
}

CELERY_BROKER_URL = REDIS_URL or "embedded://localhost"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# If Redis goes away during an acknowledgement, kombu counts the task as held for ever, and the
# worker takes no other. The sweeps find lost work, so nothing needs acknowledging there.
CELERY_BROKER_TRANSPORT_OPTIONS = {"ack_emulation": False} if REDIS_URL else {}
CELERY_TASK_DEFAULT_QUEUE = "lists"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Logs

LOG_REQUESTS = env.bool("MOVIEREC_LOG_REQUESTS", False)
log_format = env.str("MOVIEREC_LOG_FORMAT", "text" if sys.stderr.isatty() else "json").lower()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"secrets": {"()": "movierec.operations.logs.HideAddresses"}},
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "process", "message"],
            "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "text" if log_format == "text" else "json",
            "filters": ["secrets"],
        }
    },
    # Libraries stay at WARNING: below it, some log whole addresses and credentials.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},  # It warns of every request that waits for a thread.
        "movierec": {"level": env.str("MOVIEREC_LOG_LEVEL", "INFO").upper()},
        "filtering": {"level": env.str("MOVIEREC_LOG_LEVEL", "INFO").upper()},
    },
}
