"""The site's menus."""

from functools import cache
from typing import Any

from django.conf import settings
from django.template import Context, Library
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from movierec.comments.queries import reported_count
from movierec.pages.macros import macros

register = Library()

# Each link is a label, an icon, and a URL's name with its arguments. A phone shows the first five
# of "member", so any later one belongs in "account" as well.
BROWSING: list[tuple[Any, ...]] = [
    (_("Home"), "home", "home"),
    (_("For you"), "sparkles", "for_you"),
    (_("Films"), "film", "movies"),
    (_("Collections"), "layers", "collections"),
]
MENUS: dict[str, list[tuple[Any, ...]]] = {
    "visitor": BROWSING,
    "member": [
        *BROWSING,
        (_("Watchlist"), "bookmark", "marks", "watchlist"),
        (_("Clubs"), "users", "clubs"),
        (_("Friends"), "user", "friends"),
    ],
    "account": [
        (_("My ratings"), "star", "my_ratings"),
        (_("My lists"), "list", "lists"),
        (_("My taste"), "chart", "my_taste"),
        (_("Friends"), "user", "friends"),
        (_("Clubs"), "users", "clubs"),
        (_("My comments"), "comment", "my_comments"),
        (_("Import"), "upload", "imports"),
        (_("Export"), "download", "exports"),
        (_("Settings"), "settings", "account_settings"),
    ],
    "library": [
        (_("Watchlist"), "", "marks", "watchlist"),
        (_("Ratings"), "", "my_ratings"),
        (_("Diary"), "", "diary"),
        (_("Liked"), "", "marks", "liked"),
        (_("Lists"), "", "lists"),
        (_("Seen"), "", "marks", "seen"),
        (_("Not interested"), "", "marks", "hidden"),
    ],
    "manage": [
        (_("Catalogue"), "", "manage_catalogue"),
        (_("Training"), "", "manage_training"),
        (_("Data sets"), "", "manage_datasets"),
        (_("Enrichment"), "", "manage_enrichment"),
        (_("Media servers"), "", "manage_servers"),
        (_("Curation"), "", "manage_curation"),
        (_("Members"), "", "manage_members"),
        (_("Moderation"), "", "manage_moderation"),
        (_("Experiments"), "", "manage_experiments"),
        (_("A/B tests"), "", "manage_abtests"),
        (_("Database"), "", "admin:index"),
    ],
}


@register.simple_tag(takes_context=True)
def menu(context: Context, name: str) -> str:
    """A menu's links. The current one is the longest that the page's path starts with."""
    path = getattr(context.get("request"), "path", "")
    links = _links(name, get_language())
    within = [url for url, *_ in links if path == url or (url != "/" and path.startswith(url))]
    current = max(within, key=len, default=None)
    counts = {"manage_moderation": context.get("waiting_reports")}
    return macros("shell.html").menu(links, current, counts)


@cache
def _links(name: str, _language: str) -> list[tuple[str, str, str, str]]:
    """Every page has two menus, and their addresses and labels change only with the code."""
    return [
        (reverse(view, args=args), str(label), icon, view)
        for label, icon, view, *args in MENUS[name]
    ]


@register.simple_tag(takes_context=True)
def count_waiting_reports(context: Context) -> int:
    return reported_count() if getattr(context.get("user"), "is_staff", False) else 0


@register.simple_tag
def own_language_names() -> list[tuple[str, str]]:
    """Django's tag translates them, which hides English from someone lost in Vietnamese."""
    return settings.LANGUAGES
