"""Jellyfin, Emby and Plex: their libraries, linked accounts and webhooks."""
