"""The HTML views: thin, over the same services as the API."""
