"""A public set of ratings, borrowed as a few numbers for each film."""
