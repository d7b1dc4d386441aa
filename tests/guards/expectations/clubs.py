from movierec.clubs import services
from tests.factories import make_member
from tests.guards.rules import ANYONE, MEMBERS, OWNER, SECRET, Url

NAME = {"name": "Fridays"}
FILM = {"movie": "film", "on": "1"}


def furnish(world):
    host, dave = services.create_club(user=world.alice, name=SECRET), make_member("dave")
    world.club, world.club_link = host.club, services.invite(by=host)
    world.guest = services.join(user=dave, invitation=world.club_link)
    services.shortlist(by=host, movie=world.film)
    world.club_key = services.invite(by=services.create_club(user=dave, name="Open house")).key


URLS = {
    "clubs": Url(GET=MEMBERS, POST=MEMBERS, data=NAME),
    "club_join": Url("club_key", GET=ANYONE, POST=MEMBERS),
    "club": Url("club", GET=OWNER),
    "club_members": Url("club", GET=OWNER, POST=OWNER, data=NAME),
    "club_remove": Url("club", "guest", POST=OWNER),
    "club_hand_over": Url("club", "guest", POST=OWNER),
    "club_invite": Url("club", POST=OWNER),
    "club_revoke": Url("club", "club_link", POST=OWNER),
    "club_close": Url("club", POST=OWNER),
    "club_present": Url("club", POST=OWNER, data={"member": "guest"}),
    "club_choose": Url("club", POST=OWNER, data=FILM),
    "club_reopen": Url("club", POST=OWNER),
    "club_tally": Url("club", GET=OWNER),
    "club_shortlist": Url("club", POST=OWNER, data=FILM),
    "club_clear": Url("club", POST=OWNER),
    "club_vote": Url("club", POST=OWNER, data=FILM),
    "api:clubs": Url(GET=MEMBERS, POST=MEMBERS, data=NAME),
    "api:club_join": Url("club_key", GET=MEMBERS, POST=MEMBERS),
    "api:club": Url("club", GET=OWNER, PUT=OWNER, DELETE=OWNER, data=NAME),
    "api:club_members": Url("club", GET=OWNER),
    "api:club_member": Url("club", "guest", DELETE=OWNER),
    "api:club_host": Url("club", "guest", PUT=OWNER),
    "api:club_invitations": Url("club", GET=OWNER, POST=OWNER),
    "api:club_invitation": Url("club", "club_link", DELETE=OWNER),
    "api:club_present": Url("club", PUT=OWNER, data={"members": []}),
    "api:club_attendance": Url("club", "guest", PUT=OWNER, DELETE=OWNER),
    "api:club_nights": Url("club", GET=OWNER),
    "api:club_choose": Url("club", "film", PUT=OWNER),
    "api:club_reopen": Url("club", DELETE=OWNER),
    "api:club_picks": Url("club", GET=OWNER),
    "api:club_shortlist": Url("club", GET=OWNER, DELETE=OWNER),
    "api:club_candidate": Url("club", "film", PUT=OWNER, DELETE=OWNER),
    "api:club_vote": Url("club", "film", PUT=OWNER, DELETE=OWNER),
}
