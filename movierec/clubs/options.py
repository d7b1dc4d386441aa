"""What a club can ask of tonight's films, read from a URL's query for pages and API alike."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from filtering.queries import FiltersSerializer, ask_field
from movierec.clubs.picks import Strategy
from movierec.lists.models import NamedList
from movierec.lists.queries import visible_lists
from movierec.movies.facts import IDS


class OptionsSerializer(FiltersSerializer):
    """Its context holds the `user` who asks."""

    adventure = unseen = None  # type: ignore[assignment]
    ask = ask_field()
    watchlist = serializers.BooleanField(
        source="watchlist_only", required=False, help_text="On the watchlist of anyone present."
    )
    library = serializers.BooleanField(
        source="library_only",
        required=False,
        help_text="That everyone present with a media account may play.",
    )
    list = serializers.IntegerField(
        source="movie_list",
        required=False,
        min_value=IDS[0],
        max_value=IDS[-1],
        help_text="The id of a list that you can see. The club is not told of it.",
    )
    strategy = serializers.ChoiceField(Strategy.choices, default=Strategy.AVERAGE.value)
    allow_seen = serializers.BooleanField(
        default=False, help_text="Also films that some, but not all, have seen."
    )

    def validate_list(self, pk: int) -> NamedList:
        if found := visible_lists(self.context["user"]).filter(pk=pk).first():
            return found
        raise serializers.ValidationError(_("That list is gone, or isn’t shared with you."))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:  # type: ignore[override]
        """Shape `validated_data` as the keyword arguments of `pick_films`."""
        names = ("strategy", "allow_seen", "movie_list", "ask")
        choices = {name: attrs.pop(name, None) for name in names}
        return {**choices, "viewer": self.context["user"], "filters": super().validate(attrs)}
