"""Members among themselves: follows, blocks, films sent, and the feed."""
