"""What an admin types about films."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from movierec.catalogue.curation.listing import DECISIONS
from movierec.movies.facts import IDS, SINGLE_FACTS, STATED_KINDS, Facts, imdb_const
from movierec.movies.genres import GENRES
from movierec.movies.models import Movie, genre_label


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


class MovieForm(forms.ModelForm):
    """Has a field for each fact and each kind of feature. It saves nothing by itself."""

    other_titles = LinesField(_("Other titles"))
    imdb_id = forms.CharField(
        label=_("IMDb id"), required=False, help_text=_("Such as tt0078748, or the page’s address.")
    )
    wikidata_id = forms.RegexField(
        r"^[Qq]?[1-9][0-9]{0,8}$",
        label=_("Wikidata id"),
        required=False,
        strip=True,
        help_text=_("Such as Q103569."),
    )

    class Meta:
        model = Movie
        fields = SINGLE_FACTS
        labels = {
            "runtime": _("Runtime in minutes"),
            "is_series": _("It is a series, so never recommend it"),
        }
        help_texts = {"runtime": "", "wikipedia_article": _("Its title in the English Wikipedia.")}
        widgets = {
            "plot": forms.Textarea({"rows": 4}),
            "release_date": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        }

    def __init__(self, data: Any, facts: Facts) -> None:
        imdb_id = imdb_const(facts.imdb_id) if facts.imdb_id else ""
        ids = {"imdb_id": imdb_id, "wikidata_id": facts.wikidata_id and f"Q{facts.wikidata_id}"}
        super().__init__(data, initial={**vars(facts), **facts.features, **ids})
        self.fields.update({kind: LinesField(_(label)) for kind, label in STATED_KINDS.items()})
        # Its own come first, so that saving keeps their order.
        genres = dict.fromkeys([*facts.features.get("genre", ()), *GENRES])
        choices = [(name, genre_label(name)) for name in genres]
        self.fields["genre"] = forms.MultipleChoiceField(
            label=_("Genres"), choices=choices, required=False
        )
        ticked = self["genre"].value() or ()
        self.genre_boxes = [(name, label, name in ticked) for name, label in choices]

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
