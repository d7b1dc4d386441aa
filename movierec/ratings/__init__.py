"""A member's taste: ratings, viewings, marks and switched-off features."""
