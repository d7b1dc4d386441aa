"""Gathers the `urlpatterns` that each subject's module declares beside its views."""

from importlib import import_module
from pkgutil import iter_modules

from movierec import api

app_name = "api"
urlpatterns = [
    pattern
    for module in iter_modules(api.__path__, "movierec.api.")
    if module.name != __name__
    for pattern in getattr(import_module(module.name), "urlpatterns", [])
]
