from movierec.comments.models import Comment
from movierec.comments.services import report_comment, write_comment
from tests.guards.rules import ADMINS, ANYONE, MEMBERS, OWNER, OWNER_OR_ADMINS, SECRET, Url

TEXT = {"text": "Tense"}
DECLINE = {"decline": "stars"}
REASON = {"reason": "spam"}
VERDICT = {"verdict": "remove"}


def furnish(world):
    world.comment = write_comment(user=world.alice, movie=world.film, text="Taut")
    world.review = Comment.objects.create(
        user=world.alice, movie=world.film, text=SECRET, private=True
    )
    report_comment(user=world.bob, comment=world.comment, reason="other")


URLS = {
    "film_comments": Url("film", GET=ANYONE),
    "comment_write": Url("film", GET=MEMBERS, POST=MEMBERS, data=TEXT),
    "my_comments": Url(GET=MEMBERS),
    "comments_publish": Url(POST=MEMBERS),
    "comment": Url("review", GET=OWNER),
    "comment_edit": Url("comment", GET=OWNER, POST=OWNER, data=TEXT),
    "comment_delete": Url("comment", GET=OWNER_OR_ADMINS, POST=OWNER_OR_ADMINS),
    "comment_report": Url("comment", GET=MEMBERS, POST=MEMBERS, data=REASON),
    "comment_publish": Url("review", POST=OWNER),
    "comment_offers": Url("comment", GET=OWNER, POST=OWNER, data=DECLINE),
    "api:comment_offers": Url("comment", GET=OWNER, POST=OWNER, data=DECLINE),
    "api:movie_opinions": Url("film", GET=ANYONE),
    "manage_moderation": Url(GET=ADMINS),
    "manage_verdict": Url("comment", POST=ADMINS, data=VERDICT),
    "manage_unsettle": Url(POST=ADMINS),
    "api:movie_comments": Url("film", GET=ANYONE, POST=MEMBERS, data=TEXT),
    "api:comment": Url("comment", GET=ANYONE, PATCH=OWNER, DELETE=OWNER_OR_ADMINS, data=TEXT),
    "api:comment_replies": Url("comment", GET=ANYONE),
    "api:comment_publish": Url("review", POST=OWNER),
    "api:comment_report": Url("comment", POST=MEMBERS, data=REASON),
    "api:my_comments": Url(GET=MEMBERS),
    "api:comments_publish": Url(POST=MEMBERS),
    "api:moderation": Url(GET=ADMINS),
    "api:verdict": Url("comment", POST=ADMINS, data=VERDICT),
}
