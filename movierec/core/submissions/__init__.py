"""Forms that are sent twice, or that arrive when they can no longer be accepted."""
