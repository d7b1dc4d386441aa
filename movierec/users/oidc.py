"""allauth's OpenID Connect callback, for clients registered with either way to send the secret."""

from typing import Any
from urllib.parse import quote_plus

from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest, HttpResponse


class TokenAuthAdapter(OpenIDConnectOAuth2Adapter):
    def get_access_token_data(
        self, request: HttpRequest, app: Any, client: Any, **kwargs: Any
    ) -> Any:
        """Discovery lists the methods that the provider knows, not the one set for our client.

        A provider checks the client before it uses the code up, so a second try is safe.
        """
        try:
            return super().get_access_token_data(request, app, client, **kwargs)
        except OAuth2Error as error:
            if client.basic_auth or "invalid_client" not in str(error):
                raise
        client.basic_auth = True
        # RFC 6749, section 2.3.1.
        client.consumer_key, client.consumer_secret = map(quote_plus, [app.client_id, app.secret])
        return super().get_access_token_data(request, app, client, **kwargs)


def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    return OAuth2CallbackView.adapter_view(TokenAuthAdapter(request, provider_id))(request)
