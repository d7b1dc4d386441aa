"""Gathers the `urlpatterns` that each subject's module declares beside its views."""

from importlib import import_module
from pkgutil import iter_modules

from movierec import pages

urlpatterns = [
    pattern
    for module in iter_modules(pages.__path__, "movierec.pages.")
    if module.name != __name__
    for pattern in getattr(import_module(module.name), "urlpatterns", [])
]
