from django.dispatch import Signal

# Sent once a data set or a catalogue has been loaded or removed by a background job.
dataset_changed = Signal()

# Sent once a data set is gone. Models trained since `loaded_at` have learned from it.
dataset_removed = Signal()
