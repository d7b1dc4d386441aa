"""How a subject says who may use its URLs.

Each module in `expectations` has `URLS`, a `Url` for each URL name, and may have `furnish(world)`,
which adds what those URLs point at. Whatever is private there belongs to `world.alice`, and
should have `SECRET` in its text. What she shares with her followers should have `FOR_FOLLOWERS`.

Bob is a stranger to her. She has approved `follower`, has not yet answered `pending`, and has
blocked `blocked`. Those three are among the `MEMBERS`, so they may do what Bob may unless a `Url`
says otherwise, as with `OWNER_OR_FOLLOWERS` or `ANYONE - BLOCKED`.
"""

from importlib import import_module
from pathlib import Path

from django.urls import URLResolver, get_resolver

SECRET = "for-her-eyes"
FOR_FOLLOWERS = "for-her-followers"

NOBODY = frozenset()
OWNER = frozenset({"alice"})
ADMINS = frozenset({"admin"})
OWNER_OR_ADMINS = OWNER | ADMINS
FOLLOWERS = frozenset({"follower"})
BLOCKED = frozenset({"blocked"})
OWNER_OR_FOLLOWERS = OWNER | FOLLOWERS
MEMBERS = OWNER_OR_ADMINS | FOLLOWERS | BLOCKED | {"pending", "bob"}
ANYONE = MEMBERS | {"visitor"}


class Url:
    """Who may use each method. `args` name attributes of the world, or else stand for themselves.

    `data` is the body of a write. It is needed where a view checks its input before its user.
    """

    def __init__(self, *args, data=None, **allowed):
        self.args, self.data, self.allowed = args, data or {}, allowed

    def arguments(self, world):
        return [_value(world, arg) for arg in self.args]

    def body(self, world):
        return {name: _value(world, value) for name, value in self.data.items()}


def subjects():
    files = sorted(Path(__file__).with_name("expectations").glob("*.py"))
    return {file.stem: import_module(f"tests.guards.expectations.{file.stem}") for file in files}


def named_patterns(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else ""
            yield from named_patterns(pattern, prefix + inner)
        else:
            yield f"{prefix}{pattern.name or pattern.pattern}", pattern


def _value(world, name):
    value = getattr(world, name, name) if isinstance(name, str) else name
    return getattr(value, "pk", value)
