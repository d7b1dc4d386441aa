"""Running the site: the supervisor, health, metrics and backups."""
