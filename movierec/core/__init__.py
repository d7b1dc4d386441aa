"""Plumbing that every app may use: jobs, bulk SQL, reading files and calling outside services."""
