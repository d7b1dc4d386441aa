"""Groups that choose a film together."""
