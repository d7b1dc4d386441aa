"""The markup that repeats for each film. A page can hold sixty, and as templates they would take
longer than all the rest of it, so they are strings. Every value from outside is escaped here."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

from django.urls import get_script_prefix
from django.utils.formats import get_format
from django.utils.translation import get_language, gettext, ngettext

from movierec.movies.models import FeatureKind, Movie, feature_label
from movierec.pages.templatetags.ui_links import pattern
from movierec.pages.templatetags.ui_posters import poster
from movierec.ratings.models import MarkKind
from movierec.ratings.queries import Stance

PLOT_LETTERS = 240  # more than the two lines that show
MARK_ICONS = {MarkKind.WATCHLIST: "bookmark", MarkKind.SEEN: "eye", MarkKind.HIDDEN: "ban"}


def cards() -> "Cards":
    return _cards(get_language(), get_script_prefix())


@lru_cache(maxsize=8)
def _cards(language: str, prefix: str) -> "Cards":
    return Cards()


class Cards:
    """Holds the words and URLs that all cards share, in the language active when it is made."""

    def __init__(self) -> None:
        self.point = get_format("DECIMAL_SEPARATOR")
        self.film_url = pattern("movie").format
        self.feature_url = pattern("feature").format
        self.rate_url = pattern("rate").format
        self.sheet_url = pattern("film_actions").format
        self.mark_urls = {kind: pattern("mark", kind.value).format for kind in MarkKind}
        self.mark_names = {kind: str(kind.label) for kind in MarkKind}
        self.star_names = [
            ngettext("%(stars)s star", "%(stars)s stars", 1 if half == 2 else 2)
            % {"stars": self.number(half / 2)}
            for half in range(11)
        ]
        self.confidences = {
            "low": gettext("a rough guess"),
            "medium": gettext("fairly sure"),
            "high": gettext("very sure"),
        }
        self.yours = gettext("Your rating")
        self.predicted = gettext("Predicted for you")
        self.average = gettext("Average rating")
        self.for_you = gettext("for you")
        self.save = gettext("Save rating")
        self.clear = gettext("Clear rating")
        self.minutes = gettext("%(minutes)s min")
        self.rating_of = gettext("Your rating of %(title)s")
        self.actions_for = gettext("Rate or mark %(title)s")
        self.liked_one = gettext("Because you liked %(film)s.")
        self.liked_two = gettext("Because you liked %(film)s and %(other)s.")
        self.feature_reasons: dict[str, str] = {
            FeatureKind.DIRECTOR: gettext("You like films by %(name)s."),
            FeatureKind.CAST: gettext("You like films with %(name)s."),
        }
        self.other_reason = gettext("Fits your taste for %(name)s.")

    def number(self, stars: float) -> str:
        return f"{stars:g}".replace(".", self.point)

    def score(self, kind: str, name: str, stars: float) -> str:
        figure = f"{stars:.1f}".replace(".", self.point)
        return (
            f'<span class="score {kind}" title="{name}">'
            f'<span class="visually-hidden">{name} </span>{figure}</span>'
        )

    def stars(self, stars: float) -> str:
        half = round(stars * 2)
        name = self.star_names[half]
        return f'<span class="stars" data-halves="{half}" role="img" aria-label="{name}"></span>'

    def histogram(self, counts: list[int]) -> str:
        """Ten columns, from half a star to five."""
        tallest, columns, spoken = max(counts), [], []
        for half, count in enumerate(counts, 1):
            height = 2 + 62 * count / tallest
            spoken.append(f"{self.star_names[half]}: {count}")
            columns.append(
                f'<rect x="{half * 10 - 9.6:.1f}%" y="{64 - height:.1f}" width="9.2%"'
                f' height="{height:.1f}" rx="2"><title>{spoken[-1]}</title></rect>'
            )
        return (
            f'<svg class="histogram" width="100%" height="64" role="img"'
            f' aria-label="{"; ".join(spoken)}">{"".join(columns)}</svg>'
        )

    def card(self, movie: Movie, stance: Stance | None, estimate: Any, note: str) -> str:
        """`stance` is None for a visitor."""
        pk, title = movie.pk, escape(movie.title)
        if estimate:
            score = self.score("guess", self.predicted, estimate.stars)
        else:
            score = self.score("mean", self.average, movie.rating_mean) if movie.rating_mean else ""
        more = save = faded = ""
        if stance:
            score = (
                f'<span class="score own" title="{self.yours}"{"" if stance.stars else " hidden"}>'
                f'<span class="visually-hidden">{self.yours} </span>'
                f"<span data-stars>{self.number(stance.stars or 0)}</span></span>{score}"
            )
            more = (
                f'<button class="icon-more needs-js" hx-get="{self.sheet_url(pk)}"'
                f' hx-target="#sheet-body" hx-swap="innerHTML" aria-haspopup="dialog"'
                f' aria-label="{self.actions_for % {"title": title}}"></button>'
            )
            # The sheet has the same button, so this one is left out of the keyboard's way.
            url = self.mark_urls[MarkKind.WATCHLIST](pk)
            save = self._mark(
                MarkKind.WATCHLIST,
                stance,
                "film-save needs-js",
                f'hx-post="{url}" hx-swap="none" tabindex="-1"',
            )
            faded = " hidden-film" * (MarkKind.HIDDEN in stance.marks)
        note = note and f'<p class="film-note">{note}</p>'
        return (
            f'<li class="film{faded}" data-film="{pk}"><a href="{self.film_url(pk)}">'
            f'{poster(movie)}<span class="film-title">{title}</span></a><div class="film-meta">'
            f"{movie.year or ''}{score}{more}</div>{note}{save}</li>"
        )

    def pick(
        self, movie: Movie, stance: Stance | None, estimate: Any, note: str, token: str
    ) -> str:
        url = self.film_url(movie.pk)
        controls = self.controls(movie, stance, token) if stance else ""
        if estimate:
            score = self.estimate(estimate)
        elif movie.rating_mean:
            score = f'<p class="estimate">{self.score("mean", self.average, movie.rating_mean)}</p>'
        else:
            score = ""
        return (
            f'<li class="pick card" data-film="{movie.pk}">'
            f'<a href="{url}" tabindex="-1" aria-hidden="true">{poster(movie)}</a>'
            f'<div class="pick-text"><p class="pick-title"><a href="{url}">'
            f'{escape(movie.title)}</a></p><p class="pick-facts">{self.facts(movie)}</p>'
            f'{score}<p class="pick-why">{note}</p>'
            f'<p class="pick-plot">{escape(movie.plot[:PLOT_LETTERS])}</p></div>{controls}</li>'
        )

    def line(self, movie: Movie) -> str:
        return (
            f'<a class="film-line" href="{self.film_url(movie.pk)}">{poster(movie)}'
            f"<span><b>{escape(movie.title)}</b><small>{self.facts(movie)}</small></span></a>"
        )

    def facts(self, movie: Movie) -> str:
        runtime = movie.runtime and self.minutes % {"minutes": movie.runtime}
        facts = [movie.year, runtime, ", ".join(movie.genre_labels[:3])]
        return escape(" · ".join(str(fact) for fact in facts if fact))

    def estimate(self, estimate: Any) -> str:
        return (
            f'<p class="estimate">{self.score("guess", self.predicted, estimate.stars)}'
            f'<span aria-hidden="true">{self.for_you} · </span>'
            f"{self.confidences[estimate.confidence]}</p>"
        )

    def reasons(self, reasons: Sequence[Any], *, brief: bool = False) -> str:
        """Sentences with links, or with `brief` the strongest reason alone and without any."""

        def name(reason: Any) -> str:
            text = escape(feature_label(reason.kind, reason.name))
            url = self.film_url if reason.kind == "film" else self.feature_url
            return text if brief else f'<a href="{url(reason.id)}">{text}</a>'

        reasons = reasons[:1] if brief else reasons
        films = [name(reason) for reason in reasons if reason.kind == "film"]
        sentences = [
            self.feature_reasons.get(reason.kind, self.other_reason) % {"name": name(reason)}
            for reason in reasons
            if reason.kind != "film"
        ][:1]
        if films:
            liked = self.liked_two if films[1:] else self.liked_one
            sentences.insert(0, liked % dict(zip(["film", "other"], films, strict=False)))
        return " ".join(sentences)

    def controls(self, movie: Movie, stance: Stance, token: str, *, large: bool = False) -> str:
        """Forms that work as they are, and that htmx sends without a reload where it runs."""
        pk = movie.pk
        csrf = f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        radios = "".join(
            f'<input type="radio" name="rating" value="{half / 2:g}"'
            f' aria-label="{self.star_names[half]}"{" checked" * (stance.stars == half / 2)}>'
            for half in range(1, 11)
        )
        marks = "".join(
            f'<form method="post" action="{url(pk)}" hx-post="{url(pk)}" hx-swap="none">{csrf}'
            f"{self._mark(kind, stance, '' if large else 'round small quiet', worded=large)}</form>"
            for kind, url in self.mark_urls.items()
        )
        url = self.rate_url(pk)
        return (
            f'<div class="controls{" large" * large}" data-film="{pk}">'
            f'<form class="rater" method="post" action="{url}" hx-post="{url}" hx-swap="none"'
            f' autocomplete="off">{csrf}<div class="rater-stars" role="radiogroup"'
            f' aria-label="{self.rating_of % {"title": escape(movie.title)}}">{radios}</div>'
            f'<button class="small without-js">{self.save}</button>'
            f'<button class="rater-clear round small quiet icon-close" name="clear" value="1"'
            f' aria-label="{self.clear}" title="{self.clear}"></button></form>'
            f'<div class="marks">{marks}</div></div>'
        )

    def _mark(
        self, kind: MarkKind, stance: Stance, classes: str, extra: str = "", *, worded: bool = False
    ) -> str:
        on, name = kind in stance.marks, self.mark_names[kind]
        named = f">{name}" if worded else f' aria-label="{name}" title="{name}">'
        return (
            f'<button class="{classes} icon-{MARK_ICONS[kind]}" data-mark="{kind.value}" name="on"'
            f' value="{int(not on)}" aria-pressed="{"true" if on else "false"}" {extra}'
            f"{named}</button>"
        )
