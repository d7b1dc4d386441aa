"""What the apps above this one may need to act on. Each signal about a member carries `user`."""

from django.dispatch import Signal

# Sent inside the transaction that suspends a member or lets them back in, after the update.
member_suspended = Signal()
member_restored = Signal()

# Sent inside the transaction that sets whether a member's ratings are public, after the update.
ratings_publicity_changed = Signal()

# Sent inside the transaction that sets or lifts a member's age limit, after the update.
age_limit_changed = Signal()

# Sent when a new password has revoked a member's API tokens. Receivers revoke their own secrets.
tokens_revoked = Signal()

# Sent inside the short transaction that closes an account, with the user's row locked. Receivers
# remove what other people can see.
account_closing = Signal()

# Sent by the job that erases a closed account, outside any transaction, so that receivers can work
# in batches. It is sent again after a crash, and once more in the transaction that deletes the row.
account_erasing = Signal()

# Sent before a private site is opened to visitors. A receiver refuses with a ValidationError.
site_opening = Signal()
