"""Ways to find a film: the taste picker, the home page's shelves, collections and My taste."""
