"""Asking for films in words."""
