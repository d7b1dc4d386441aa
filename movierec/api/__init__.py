"""The REST API: thin, over the same services as the pages."""
