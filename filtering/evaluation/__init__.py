"""Splits, metrics and significance tests: no Django."""
