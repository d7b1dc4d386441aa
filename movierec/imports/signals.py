from django.dispatch import Signal

# Sent with an import's `job` and some of its new `rows`, inside the transaction that saved them.
rows_saved = Signal()
