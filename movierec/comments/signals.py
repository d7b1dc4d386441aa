from django.dispatch import Signal

# Sent with `comments`, a queryset, inside the transaction that is about to edit or erase them.
text_changing = Signal()
# Sent when a member has written a comment or changed its text.
text_written = Signal()
# Sent with `user` and `author_ids` before a reply is saved. A receiver may raise ValidationError.
replying = Signal()
# Sent with `comments`, a queryset, just before they are deleted.
comments_erasing = Signal()
