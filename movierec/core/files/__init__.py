"""Text tables and zip archives as people really save them. Knows no Django."""
