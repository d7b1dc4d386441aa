"""Everything that fills the catalogue: outside sources, data sets and admins' edits."""
