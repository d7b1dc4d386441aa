"""Offline experiments and A/B tests between models."""
