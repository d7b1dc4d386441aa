"""Comments on films, and their moderation."""
