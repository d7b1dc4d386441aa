"""Ranking for members with the live model: filters, stored lists and their freshness."""
