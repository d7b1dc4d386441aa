"""Admins' care of the catalogue: confirming, correcting and merging films."""
