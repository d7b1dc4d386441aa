"""What a club can ask of tonight's films, read from a URL's query for pages and API alike."""

from typing import Any

from rest_framework import serializers

from filtering.queries import FiltersSerializer
from movierec.clubs.picks import Strategy


class OptionsSerializer(FiltersSerializer):
    adventure = None  # type: ignore[assignment]
    watchlist = serializers.BooleanField(
        source="watchlist_only", required=False, help_text="On the watchlist of anyone present."
    )
    strategy = serializers.ChoiceField(Strategy.choices, default=Strategy.AVERAGE.value)
    allow_seen = serializers.BooleanField(
        default=False, help_text="Also films that some, but not all, have seen."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:  # type: ignore[override]
        """Shape `validated_data` as the keyword arguments of `pick_films`."""
        choices = {name: attrs.pop(name) for name in ("strategy", "allow_seen")}
        return {**choices, "filters": super().validate(attrs)}
