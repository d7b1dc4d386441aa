from django.dispatch import Signal

# Sent with `user_id`, after the commit of any change that a member's recommendations depend on.
taste_changed = Signal()
