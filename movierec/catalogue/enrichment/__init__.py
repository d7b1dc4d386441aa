"""The catalogue's outside sources: Wikidata, Wikipedia, IMDb, a CSV, and TMDB for posters."""
