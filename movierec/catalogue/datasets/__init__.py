"""MovieLens releases and metadata files as catalogue and training data."""
