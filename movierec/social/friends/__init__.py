"""Following, blocking, the feed and films sent to a friend."""
