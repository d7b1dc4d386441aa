from django.dispatch import Signal

# Sent with `user_id`, `run_id` and `movie_ids` when a member is shown personal recommendations
# while two models are being compared.
recommendations_shown = Signal()
