"""Members' named lists of films."""
