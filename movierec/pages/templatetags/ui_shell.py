"""The site's menus."""

from typing import Any

from django.conf import settings
from django.template import Context, Library
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from movierec.cinemas.queries import has_cinemas
from movierec.comments.queries import reported_count

register = Library()

# Each link is a label, an icon, and a URL's name with its arguments. A phone shows the first five
# of "member", so any later one belongs in "account" as well.
BROWSING: list[tuple[Any, ...]] = [
    (_("Home"), "home", "home"),
    (_("For you"), "sparkles", "for_you"),
    (_("Films"), "film", "movies"),
]
COLLECTIONS = (_("Collections"), "layers", "collections")
MENUS: dict[str, list[tuple[Any, ...]]] = {
    "visitor": [*BROWSING, COLLECTIONS],
    "member": [
        *BROWSING,
        (_("Watchlist"), "bookmark", "marks", "watchlist"),
        (_("Clubs"), "users", "clubs"),
        COLLECTIONS,
        (_("Friends"), "user", "friends"),
    ],
    "account": [
        (_("My ratings"), "star", "my_ratings"),
        (_("My lists"), "list", "lists"),
        (_("My taste"), "chart", "my_taste"),
        (_("My year in film"), "calendar", "latest_year"),
        (_("Friends"), "user", "friends"),
        COLLECTIONS,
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
        (_("Cinemas and links"), "", "manage_watching"),
        (_("Curation"), "", "manage_curation"),
        (_("Members"), "", "manage_members"),
        (_("Moderation"), "", "manage_moderation"),
        (_("Research"), "", "manage_research"),
        (_("Database"), "", "admin:index"),
    ],
    "research": [
        (_("Models"), "", "manage_research"),
        (_("Experiments"), "", "manage_experiments"),
        (_("A/B tests"), "", "manage_abtests"),
    ],
}


@register.inclusion_tag("ui/menu.html", takes_context=True)
def menu(context: Context, name: str, path: str = "") -> dict[str, Any]:
    """A menu's links. The current one is the longest that `path`, or the page's, starts with."""
    path = path or getattr(context.get("request"), "path", "")
    links = [
        {"label": label, "icon": icon, "view": view, "url": reverse(view, args=args)}
        for label, icon, view, *args in MENUS[name]
    ]
    urls = [link["url"] for link in links]
    within = [
        url for url in urls if path == url or (url != reverse("home") and path.startswith(url))
    ]
    return {
        "links": links,
        "current": max(within, key=len, default=None),
        "waiting_reports": context.get("waiting_reports"),
    }


@register.simple_tag(takes_context=True)
def count_waiting_reports(context: Context) -> int:
    return reported_count() if getattr(context.get("user"), "is_staff", False) else 0


register.simple_tag(has_cinemas)


@register.simple_tag
def own_language_names() -> list[tuple[str, str]]:
    """Django's tag translates them, which hides English from someone lost in Vietnamese."""
    return settings.LANGUAGES
