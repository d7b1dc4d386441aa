"""Comparing models: offline experiments, and A/B tests on members."""
