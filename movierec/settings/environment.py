"""Reading settings from the environment."""

from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

# django-environ reads any other word as false, so a typo would leave a private site public.
BOOLEANS = {*environ.Env.BOOLEAN_TRUE_STRINGS, "false", "off", "no", "n", "0"}


class Env(environ.Env):
    def get_value(self, var: str, cast: Any = None, *args: Any, **kwargs: Any) -> Any:
        """An empty variable counts as unset, and a bad one is named."""
        default = kwargs.get("default", self.NOTSET)
        if default is not self.NOTSET and not self.ENVIRON.get(var, "").strip():
            return default
        if cast is bool and self.ENVIRON.get(var, "").strip().lower() not in BOOLEANS:
            raise ImproperlyConfigured(f"{var} must be true or false.")
        try:
            return super().get_value(var, cast, *args, **kwargs)
        except ValueError:
            raise ImproperlyConfigured(f"{var} must be a number.") from None


env = Env()
