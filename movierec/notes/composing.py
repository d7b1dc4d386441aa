"""Choosing the films of a member's next note."""

from datetime import timedelta

from django.utils import timezone

from filtering.queries import NO_FILTERS, Recommender, eligible
from movierec.cinemas.queries import showing_ids
from movierec.media.libraries.queries import playable_ids
from movierec.movies.models import Movie
from movierec.notes.models import Mention, Topic
from movierec.ratings.models import MarkKind
from movierec.ratings.queries import marked_ids
from movierec.social.friends.likes import loved_by_friends
from movierec.users.models import User

MOST_FILMS = {Topic.LIBRARY: 10, Topic.CINEMA: 10, Topic.FRIENDS: 5, Topic.PICKS: 3}
# After this long, a film may be picked again, or be back at a cinema.
FORGOTTEN_AFTER = timedelta(weeks=26)


def news_for(user: User) -> dict[int, Topic]:
    """Each film's id and topic. It is empty if there is nothing to say."""
    told = Mention.objects.filter(note__user=user)
    lately = told.filter(note__created_at__gt=timezone.now() - FORGOTTEN_AFTER)
    visible = Movie.objects.visible_to(user, unlisted=False).order_by("-popularity", "pk")
    wanted = visible.filter(pk__in=marked_ids([user.pk], MarkKind.WATCHLIST))
    wanted_ids = wanted.values_list("pk", flat=True)
    loved, recommender = loved_by_friends(user.pk), Recommender(user)
    unseen = set(eligible(Movie.objects.with_ids(loved), user).values_list("pk", flat=True))
    # Each topic's films, and the earlier mentions that rule one out.
    topics = {
        Topic.CINEMA: (wanted_ids.filter(pk__in=showing_ids()), lately.filter(topic=Topic.CINEMA)),
        Topic.LIBRARY: (
            wanted_ids.filter(pk__in=playable_ids([user.pk])),
            told.filter(topic=Topic.LIBRARY),
        ),
        Topic.FRIENDS: ([pk for pk in loved if pk in unseen], told.filter(topic=Topic.FRIENDS)),
        Topic.PICKS: (recommender.best_ids(NO_FILTERS) if recommender.is_personal else [], lately),
    }
    news: dict[int, Topic] = {}
    for topic, (ids, earlier) in topics.items():
        old = {*earlier.values_list("movie", flat=True), *news}
        news |= dict.fromkeys([pk for pk in ids if pk not in old][: MOST_FILMS[topic]], topic)
    return news
