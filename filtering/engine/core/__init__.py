"""The data and the interface that all recommendation methods share."""
