from django.dispatch import Signal

# Sent once a data set has been loaded or removed at an admin's request.
dataset_changed = Signal()
