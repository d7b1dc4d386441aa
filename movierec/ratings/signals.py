from django.dispatch import Signal

# Sent with `user_id`, after the commit of any change that a member's recommendations depend on.
taste_changed = Signal()

# These two are sent inside the transaction, with `user` and `movie`, for a change made by hand.
rating_changed = Signal()  # It also has `rating`, which is None once that is cleared.
diary_changed = Signal()  # It also has `added`, which says whether there is a new viewing.
