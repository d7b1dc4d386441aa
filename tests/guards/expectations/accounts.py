from movierec.users.invitations import invite
from movierec.users.services import change_preferences
from movierec.users.tokens import create_token
from tests.factories import PASSWORD, make_member
from tests.guards.rules import ADMINS, ANYONE, MEMBERS, NOBODY, OWNER, SECRET, Url


def furnish(world):
    create_token(user=world.alice, name=SECRET)
    world.token = world.alice.tokens.get()
    world.invitation = invite()
    world.invitation_key = world.invitation.key
    change_preferences(user=make_member("carol"), ratings_public=True)


URLS = {
    "account_signup": Url(GET=ANYONE, POST=ANYONE),
    "account_invitation": Url("invitation_key", GET=ANYONE, POST=ANYONE),
    "account_login": Url(GET=ANYONE, POST=ANYONE),
    "account_logout": Url(GET=ANYONE, POST=ANYONE),
    "account_inactive": Url(GET=ANYONE),
    "account_reset_password": Url(GET=ANYONE, POST=ANYONE),
    "account_reset_password_from_key": Url("1", "stale", GET=ANYONE, POST=ANYONE),
    "account_change_password": Url(GET=MEMBERS, POST=MEMBERS),
    "account_set_password": Url(GET=MEMBERS, POST=MEMBERS),
    "account_settings": Url(GET=MEMBERS, POST=MEMBERS, data={"language": "en"}),
    "account_tokens": Url(GET=MEMBERS, POST=MEMBERS, data={"name": "Phone"}),
    "account_token_revoke": Url("token", POST=OWNER),
    "account_delete": Url(GET=MEMBERS, POST=MEMBERS, data={"proof": PASSWORD}),
    "set_language": Url(GET=ANYONE, POST=ANYONE),
    "member": Url("carol", GET=ANYONE),
    # These exist only with e-mail or OIDC set up, as tests/users has them.
    "account_reset_password_done": Url(GET=NOBODY),
    "account_email": Url(GET=NOBODY),
    "account_confirm_email": Url("key", GET=NOBODY),
    "openid_connect_login": Url("sso", GET=NOBODY),
    "openid_connect_callback": Url("sso", GET=NOBODY),
    "socialaccount_signup": Url(GET=NOBODY),
    "socialaccount_login_cancelled": Url(GET=NOBODY),
    "socialaccount_connections": Url(GET=NOBODY),
    "manage_members": Url(GET=ADMINS),
    "manage_member_add": Url(GET=ADMINS, POST=ADMINS),
    "manage_member": Url("alice", GET=ADMINS, POST=ADMINS, data={"change": "promote"}),
    "manage_member_reset": Url("alice", POST=ADMINS),
    "manage_member_delete": Url("alice", POST=ADMINS),
    "manage_privacy": Url(POST=ADMINS),
    "api:site_settings": Url(GET=ADMINS, PUT=ADMINS, data={"private": False}),
    "manage_invite": Url(POST=ADMINS),
    "manage_invitation_revoke": Url("invitation", POST=ADMINS),
    "api:me": Url(GET=MEMBERS, PATCH=MEMBERS, data={"ratings_public": True}),
    "api:password": Url(PUT=MEMBERS, data={"password": PASSWORD, "new_password": PASSWORD[2:]}),
    "api:account_deletion": Url(POST=MEMBERS, data={"password": PASSWORD}),
    "api:tokens": Url(GET=MEMBERS, POST=MEMBERS),
    "api:token": Url("token", DELETE=OWNER),
    "api:member_ratings": Url("carol", GET=ANYONE),
    "api:accounts": Url(GET=ADMINS),
    "api:account": Url("alice", PATCH=ADMINS, DELETE=ADMINS, data={"is_admin": True}),
    "api:reset_link": Url("alice", POST=ADMINS),
    "api:invitations": Url(GET=ADMINS, POST=ADMINS),
    "api:invitation": Url("invitation", DELETE=ADMINS),
}
