"""Ways to find a film: the taste picker, shelves, collections and taste profiles."""
