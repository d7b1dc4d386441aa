"""Reading settings from the environment."""

from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured


class Env(environ.Env):
    def get_value(self, var: str, cast: Any = None, *args: Any, **kwargs: Any) -> Any:
        """An empty variable counts as unset, and a bad one is named."""
        default = kwargs.get("default", self.NOTSET)
        if default is not self.NOTSET and not self.ENVIRON.get(var, "").strip():
            return default
        try:
            return super().get_value(var, cast, *args, **kwargs)
        except ValueError:
            raise ImproperlyConfigured(f"{var} must be a number.") from None


env = Env()
