from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_closing, age_limit_changed, tokens_revoked


def on_account_closing(user: Any, **kwargs: object) -> None:
    from movierec.media.servers.services import accounts, hooks

    accounts.forget_accounts(user=user)
    hooks.revoke_hook(user=user)


def on_tokens_revoked(user: Any, **kwargs: object) -> None:
    from movierec.media.servers.services import hooks

    hooks.revoke_hook(user=user)


def rewrite_playlists(user: Any, **kwargs: object) -> None:
    from movierec.media.servers.sync.schedule import sync_account_soon

    for account in user.media_accounts.filter(wants_playlist=True):
        sync_account_soon(account)


class MediaServersConfig(AppConfig):
    name = "movierec.media.servers"
    label = "mediaservers"

    def ready(self) -> None:
        account_closing.connect(on_account_closing)
        age_limit_changed.connect(rewrite_playlists)
        tokens_revoked.connect(on_tokens_revoked)
