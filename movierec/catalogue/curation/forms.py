"""What an admin types about films."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from movierec.catalogue.curation.listing import DECISIONS
from movierec.movies.certificates import AGES
from movierec.movies.facts import IDS, LONGEST_PLOT, LONGEST_TITLE, RUNTIMES, STATED_KINDS, Facts
from movierec.movies.genres import GENRES
from movierec.movies.models import RELEASE_DATES, genre_label
from movierec.movies.titles import YEARS


def number_field(label: Any, allowed: range) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, min_value=allowed[0], max_value=allowed[-1]
    )


class LinesField(forms.CharField):
    def __init__(self, label: Any) -> None:
        super().__init__(
            label=label,
            required=False,
            max_length=10_000,
            help_text=_("One on each line."),
            widget=forms.Textarea({"rows": 3}),
        )

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return list(super().clean(value).splitlines())


class MovieForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=LONGEST_TITLE)
    year = number_field(_("Year"), YEARS)
    runtime = number_field(_("Runtime in minutes"), RUNTIMES)
    other_titles = LinesField(_("Other titles"))
    plot = forms.CharField(
        label=_("Plot"), required=False, max_length=LONGEST_PLOT, widget=forms.Textarea({"rows": 4})
    )
    genre = forms.MultipleChoiceField(label=_("Genres"), required=False)
    director = LinesField(_("Directors"))
    writer = LinesField(_("Writers"))
    cast = LinesField(_("Cast"))
    keyword = LinesField(_("Keywords"))
    country = LinesField(_("Countries"))
    imdb_id = forms.CharField(
        label=_("IMDb id"), required=False, help_text=_("Such as tt0078748, or the page’s address.")
    )
    tmdb_id = number_field(_("TMDB id"), IDS)
    wikidata_id = forms.RegexField(
        r"^[Qq]?[1-9][0-9]{0,8}$",
        label=_("Wikidata id"),
        required=False,
        strip=True,
        help_text=_("Such as Q103569."),
    )
    wikipedia_article = forms.CharField(
        label=_("Wikipedia article"),
        required=False,
        max_length=LONGEST_TITLE,
        help_text=_("Its title in the English Wikipedia."),
    )
    release_date = forms.DateField(
        label=_("Release date"),
        required=False,
        validators=RELEASE_DATES,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    minimum_age = number_field(_("Minimum age"), AGES)
    is_series = forms.BooleanField(label=_("It is a series, so never recommend it"), required=False)

    def __init__(self, data: Any, facts: Facts) -> None:
        imdb_id = f"tt{facts.imdb_id:07}" if facts.imdb_id else ""
        ids = {"imdb_id": imdb_id, "wikidata_id": facts.wikidata_id and f"Q{facts.wikidata_id}"}
        super().__init__(data, initial={**vars(facts), **facts.features, **ids})
        # Its own come first, so that saving keeps their order.
        genres = dict.fromkeys([*facts.features.get("genre", ()), *GENRES])
        field: Any = self.fields["genre"]
        field.choices = [(name, genre_label(name)) for name in genres]
        ticked = self["genre"].value() or ()
        self.genre_boxes = [(name, label, name in ticked) for name, label in field.choices]

    def clean_imdb_id(self) -> int | None:
        if not (text := self.cleaned_data["imdb_id"]):
            return None
        found = re.fullmatch(r"(?:(?:.*/)?tt)?([0-9]{1,9})(?:[/?].*)?", text, re.IGNORECASE)
        if not found:
            raise forms.ValidationError(gettext("That is not an IMDb id."))
        return int(found[1])

    def clean_wikidata_id(self) -> int | None:
        return int(self.cleaned_data["wikidata_id"].lstrip("Qq") or 0) or None

    def clean_plot(self) -> str:
        return str(self.cleaned_data["plot"]).replace("\r\n", "\n")

    def facts(self) -> Facts:
        values = dict(self.cleaned_data)
        features = {kind: values.pop(kind) for kind in STATED_KINDS}
        return Facts(**values, features=features)


class IdsField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return bool(re.fullmatch("[0-9]{1,9}", value))


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in DECISIONS])
    films = IdsField(coerce=int, required=False)
    # The last film that the admin's page counted, so that later arrivals are left alone.
    all_up_to = forms.IntegerField(required=False, min_value=IDS[0], max_value=IDS[-1])
