from django.dispatch import Signal

# Sent with the films `duplicate` and `into`, inside a merge's transaction. Both are locked, and
# nothing has moved yet. Foreign keys to a film follow a merge by themselves, so a receiver is only
# for rows that need more than that.
movies_merging = Signal()
