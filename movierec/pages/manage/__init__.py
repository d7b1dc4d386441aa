"""The pages under /manage/, for admins."""
