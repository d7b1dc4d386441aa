"""The catalogue and its features."""
