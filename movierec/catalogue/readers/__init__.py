"""Readers of MovieLens releases, tables of films and IMDb's files. They import no Django."""
