from django.apps import AppConfig
from django.db.models.signals import post_save

from movierec.comments.signals import comments_erasing
from movierec.imports.signals import rows_saved
from movierec.movies.signals import movies_merging


class FeedConfig(AppConfig):
    name = "movierec.social.feed"

    def ready(self) -> None:
        from movierec.social.feed import services

        post_save.connect(services.note_rating, sender="ratings.Rating")
        post_save.connect(services.note_viewing, sender="ratings.Viewing")
        post_save.connect(services.note_comment, sender="comments.Comment")
        comments_erasing.connect(services.redate_comments)
        rows_saved.connect(services.note_delivery)
        movies_merging.connect(services.move_events)
