"""Template tags for My taste and collections. Their markup is in templates/ui/macros."""

from collections.abc import Iterable

from django.template import Context, Library

from movierec.discovery.profile import FeatureLink
from movierec.movies.models import Feature, Movie
from movierec.pages.macros import macros

register = Library()


@register.simple_tag(takes_context=True)
def taste_links(context: Context, links: Iterable[FeatureLink]) -> str:
    return macros("discovery.html").links(links, str(context["csrf_token"]))


@register.simple_tag(takes_context=True)
def taste_switch(context: Context, feature: Feature, muted: bool) -> str:
    return macros("discovery.html").switch(feature, muted, str(context["csrf_token"]))


@register.simple_tag
def covers(movies: Iterable[Movie]) -> str:
    return macros("discovery.html").covers(movies)
