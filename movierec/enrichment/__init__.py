"""Catalogue facts from Wikidata, and posters and plots from TMDB."""
