"""A member's film history, in from other sites and out again."""
