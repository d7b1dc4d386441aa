"""URLs without the cost of `reverse`, which a page would otherwise call some 200 times."""

from functools import lru_cache

from django.urls import get_script_prefix, reverse


def link(name: str, *args: str | int) -> str:
    return _reversed(get_script_prefix(), name, args)


def pattern(name: str, *args: str) -> str:
    """The URL of a view whose first argument is an id, with {} in place of that id."""
    before, _, after = link(name, 0, *args).rpartition("/0/")
    return f"{before}/{{}}/{after}"


@lru_cache(maxsize=256)
def _reversed(prefix: str, name: str, args: tuple[str | int, ...]) -> str:
    return reverse(name, args=args)
