"""Cinemas near the household, and their programmes."""
