"""Jellyfin, Emby and Plex: what the household owns, and what it has watched."""
