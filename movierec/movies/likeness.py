from movierec.movies.matching.likeness import spelling

__all__ = ["spelling"]
