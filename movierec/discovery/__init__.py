"""Ways to find a film: the taste picker, the home page's shelves, collections and My taste."""

LIKED_ABOVE = 3  # In stars. Three stars means "Fine", which is not a like.
