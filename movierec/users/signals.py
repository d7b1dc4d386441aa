from django.dispatch import Signal

# Sent with `user`, whose row is locked, in the transaction that deletes their account. For the
# apps above this one that need more than a cascade.
account_closing = Signal()
