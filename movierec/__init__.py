"""A self-hosted site to browse, rate and discuss films."""
