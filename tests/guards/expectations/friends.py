from movierec.lists.services import add_movie, create_list
from movierec.social.friends.models import Follow
from movierec.social.friends.sending import send_film
from movierec.social.friends.services import set_findable
from tests.factories import make_member
from tests.guards.rules import BLOCKED, FOLLOWERS, FOR_FOLLOWERS, MEMBERS, OWNER, SECRET, Url

# Alice can be found by everyone but herself and the member whom she blocked.
FINDING_HER = MEMBERS - OWNER - BLOCKED
BLOCKING_HER = MEMBERS - OWNER


def furnish(world):
    set_findable(user=world.alice, findable=True)
    world.her_name, world.askers_name = world.alice.username, world.pending.username
    fay = make_member("fay")
    Follow.objects.create(follower=world.alice, followed=fay, approved=True)
    world.sent_film = send_film(user=fay, to="alice", movie=world.film, text=SECRET)
    send_film(user=world.alice, to="follower", movie=world.other_film, text=FOR_FOLLOWERS)
    shared = create_list(user=world.alice, name=FOR_FOLLOWERS, visibility="followers")
    add_movie(movie_list=shared, movie=world.film, note=FOR_FOLLOWERS)


URLS = {
    "friends": Url(GET=MEMBERS),
    "friends_following": Url(GET=MEMBERS),
    "friends_followers": Url(GET=MEMBERS),
    "friends_find": Url(GET=MEMBERS, POST=MEMBERS),
    "friends_inbox": Url(GET=MEMBERS),
    "friends_dismiss": Url("sent_film", POST=OWNER),
    "friends_send": Url("film", GET=MEMBERS, POST=MEMBERS, data={"to": "fay"}),
    "friend": Url("her_name", GET=FINDING_HER),
    "friend_follow": Url("her_name", POST=FINDING_HER),
    "friend_unfollow": Url("her_name", POST=MEMBERS),
    "friend_approve": Url("askers_name", POST=MEMBERS),
    "friend_remove": Url("askers_name", POST=MEMBERS),
    "friend_block": Url("her_name", POST=BLOCKING_HER),
    "friend_unblock": Url("her_name", POST=MEMBERS),
    "api:feed": Url(GET=MEMBERS),
    "api:findable_members": Url(GET=MEMBERS),
    "api:following": Url(GET=MEMBERS),
    "api:followed": Url("her_name", GET=FOLLOWERS | {"pending"}, PUT=FINDING_HER, DELETE=MEMBERS),
    "api:friend_ratings": Url("her_name", GET=FOLLOWERS),
    "api:followers": Url(GET=MEMBERS),
    "api:follower": Url("askers_name", PUT=MEMBERS, DELETE=MEMBERS),
    "api:follow_requests": Url(GET=MEMBERS),
    "api:blocked_members": Url(GET=MEMBERS),
    "api:blocked_member": Url("her_name", PUT=BLOCKING_HER, DELETE=MEMBERS),
    "api:recipients": Url(GET=MEMBERS),
    "api:inbox": Url(GET=MEMBERS),
    "api:sent_film": Url("sent_film", DELETE=OWNER),
    "api:friends_who_saw": Url("film", GET=MEMBERS),
    "api:send_film": Url("film", POST=MEMBERS, data={"to": "fay"}),
}
