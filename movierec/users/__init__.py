"""Accounts, invitations, API tokens and rate limits."""
