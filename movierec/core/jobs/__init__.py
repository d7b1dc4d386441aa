"""Background jobs whose truth is a database row; the broker only wakes a worker."""
