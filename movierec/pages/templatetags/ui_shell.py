"""The parts of base.html that are the same from page to page, made once for each language."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.template import Context, Library
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from movierec.pages.templatetags.ui_links import link

register = Library()

STYLES = ["fonts", "base", "icons", "forms", "components", "shell", "posters", "films", "charts"]
FONTS = ["fraunces-latin", "hanken-grotesk-latin"]

# Each link is a label, an icon, and a URL's name with its arguments.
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
    ],
    "account": [
        (_("My ratings"), "star", "my_ratings"),
        (_("My taste"), "chart", "my_taste"),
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
        (_("Seen"), "", "marks", "seen"),
        (_("Not interested"), "", "marks", "hidden"),
    ],
    "manage": [
        (_("Training"), "", "manage_training"),
        (_("Data sets"), "", "manage_datasets"),
        (_("Enrichment"), "", "manage_enrichment"),
        (_("Curation"), "", "manage_curation"),
        (_("Members"), "", "manage_members"),
        (_("Moderation"), "", "manage_moderation"),
        (_("Experiments"), "", "manage_experiments"),
        (_("A/B tests"), "", "manage_abtests"),
        (_("Database"), "", "admin:index"),
    ],
}


@register.simple_tag(name="link")
def link_tag(name: str) -> str:
    return link(name)


@register.simple_tag
def assets() -> str:
    return _assets(static(""))


@register.simple_tag(takes_context=True)
def menu(context: Context, name: str) -> str:
    """A menu's links. The current one is the longest that the page's path starts with."""
    path = getattr(context.get("request"), "path", "")
    home = link("home")
    links = _links(name, get_language(), home)
    within = [url for url in links if path == url or (url != home and path.startswith(url))]
    current = max(within, key=len, default=None)
    mark = ' aria-current="page"'
    return SafeString("".join(f"<a{mark * (url == current)} {rest}" for url, rest in links.items()))


@register.simple_tag
def own_language_names() -> list[tuple[str, str]]:
    """Django's tag translates them, which hides English from someone lost in Vietnamese."""
    return settings.LANGUAGES


@lru_cache(maxsize=32)
def _links(name: str, language: str, home: str) -> dict[str, str]:
    return {
        (url := link(*target)): format_html(
            'class="{}" href="{}">{}</a>', icon and f"icon-{icon}", url, label
        )
        for label, icon, *target in MENUS[name]
    }


@lru_cache(maxsize=4)
def _assets(root: str) -> str:
    fonts = format_html_join(
        "",
        '<link rel="preload" href="{}fonts/{}.woff2" as="font" type="font/woff2" crossorigin>',
        [(root, name) for name in FONTS],
    )
    styles = format_html_join(
        "", '<link rel="stylesheet" href="{}css/{}.css">', [(root, name) for name in STYLES]
    )
    return fonts + styles
