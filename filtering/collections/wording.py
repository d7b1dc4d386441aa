"""Collections' names. They are stored as parts, and worded in each reader's language."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

# Translators: this and the like are kinds of film, in names such as "Thrillers of the 1990s".
GENRES = {
    "Action": gettext_noop("action films"),
    "Adventure": gettext_noop("adventures"),
    "Animation": gettext_noop("animated films"),
    "Biography": gettext_noop("life stories"),
    "Children": gettext_noop("family films"),
    "Comedy": gettext_noop("comedies"),
    "Crime": gettext_noop("crime stories"),
    "Documentary": gettext_noop("documentaries"),
    "Drama": gettext_noop("dramas"),
    "Fantasy": gettext_noop("fantasies"),
    "Film-Noir": gettext_noop("film noir"),
    "History": gettext_noop("period pieces"),
    "Horror": gettext_noop("horror films"),
    "Musical": gettext_noop("musicals"),
    "Mystery": gettext_noop("mysteries"),
    "Romance": gettext_noop("love stories"),
    "Sci-Fi": gettext_noop("science fiction"),
    "Sport": gettext_noop("sports films"),
    "Thriller": gettext_noop("thrillers"),
    "War": gettext_noop("war films"),
    "Western": gettext_noop("westerns"),
}
# The pairs of genres that have a word of their own.
BLENDS = {
    frozenset(["Action", "Adventure"]): gettext_noop("action and adventure"),
    frozenset(["Action", "Comedy"]): gettext_noop("action comedies"),
    frozenset(["Action", "Sci-Fi"]): gettext_noop("sci-fi action"),
    frozenset(["Action", "Thriller"]): gettext_noop("action thrillers"),
    frozenset(["Adventure", "Children"]): gettext_noop("family adventures"),
    frozenset(["Adventure", "Fantasy"]): gettext_noop("fantasy adventures"),
    frozenset(["Adventure", "Sci-Fi"]): gettext_noop("sci-fi adventures"),
    frozenset(["Animation", "Children"]): gettext_noop("animated family films"),
    frozenset(["Animation", "Comedy"]): gettext_noop("animated comedies"),
    frozenset(["Children", "Comedy"]): gettext_noop("family comedies"),
    frozenset(["Children", "Musical"]): gettext_noop("family musicals"),
    frozenset(["Comedy", "Musical"]): gettext_noop("musical comedies"),
    frozenset(["Comedy", "Romance"]): gettext_noop("romantic comedies"),
    frozenset(["Crime", "Drama"]): gettext_noop("crime dramas"),
    frozenset(["Crime", "Thriller"]): gettext_noop("crime thrillers"),
    frozenset(["Drama", "Romance"]): gettext_noop("romantic dramas"),
    frozenset(["Drama", "Thriller"]): gettext_noop("tense dramas"),
    frozenset(["Drama", "War"]): gettext_noop("war dramas"),
    frozenset(["Film-Noir", "Thriller"]): gettext_noop("noir thrillers"),
    frozenset(["Horror", "Sci-Fi"]): gettext_noop("sci-fi horror"),
    frozenset(["Horror", "Thriller"]): gettext_noop("chillers"),
    frozenset(["Mystery", "Thriller"]): gettext_noop("mystery thrillers"),
}
SUBJECTS = {
    "director": gettext_noop("%(films)s by %(name)s"),
    "cast": gettext_noop("%(films)s with %(name)s"),
    "country": gettext_noop("%(films)s from %(name)s"),
    "keyword": gettext_noop("%(films)s tagged “%(name)s”"),
}
LAST_CLASSIC_DECADE = 1970


@dataclass(frozen=True)
class CollectionName:
    genres: Sequence[str] = ()  # One genre, or a pair from BLENDS.
    subject: Sequence[str] = ()  # The kind and name of a feature, as in SUBJECTS.
    era: Sequence[int] = ()  # The first decade and the last.

    def __str__(self) -> str:
        text = self._kind_of_film()
        if self.subject:
            kind, name = self.subject
            text = _(SUBJECTS[kind]) % {"films": text, "name": name}
        if self.era:
            text = self._dated(text)
        return str(capfirst(text))

    def _kind_of_film(self) -> str:
        if len(self.genres) == 2:
            return _(BLENDS[frozenset(self.genres)])
        if self.genres:
            (genre,) = self.genres
            other = _("%(genre)s films") % {"genre": genre.lower()}
            return _(GENRES[genre]) if genre in GENRES else other
        return _("classics") if self.era and self.era[1] <= LAST_CLASSIC_DECADE else _("films")

    def _dated(self, films: str) -> str:
        first, last = self.era
        parts = {"films": films, "first": first, "last": last}
        if first == last:
            return _("%(films)s of the %(first)ss") % parts
        if last - first == 10:
            return _("%(films)s of the %(first)ss and %(last)ss") % parts
        return _("%(films)s from the %(first)ss to the %(last)ss") % parts
