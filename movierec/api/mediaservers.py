"""Media servers: connecting them (admins), linking an account, the secret address and Play."""

from typing import Any, cast

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.curation import AdminView
from movierec.api.serializers import MovieSerializer, validated
from movierec.core.jobs.models import JobState
from movierec.media.libraries.models import Copy, Library, Server, ServerKind
from movierec.media.libraries.queries import playable_copies
from movierec.media.servers import queries
from movierec.media.servers.models import Account, EventResult, Hook, LinkAttempt
from movierec.media.servers.services import accounts, hooks, servers
from movierec.media.servers.sync import schedule
from movierec.movies.models import Movie
from movierec.users.models import User


class ServerLibrarySerializer(serializers.Serializer[Library]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(read_only=True)
    chosen = serializers.BooleanField()
    missing = serializers.BooleanField(read_only=True, help_text="The server no longer lists it.")


class ServerSettingsSerializer(serializers.Serializer[Server]):
    address = serializers.CharField(max_length=300)
    public_address = serializers.CharField(
        max_length=300, allow_blank=True, default="", help_text="For Play links, if it differs."
    )
    token = serializers.CharField(
        max_length=500,
        write_only=True,
        default="",
        help_text="An API key or a Plex token. It may be left out while the address stays.",
    )


class MediaServerSerializer(ServerSettingsSerializer):
    id = serializers.IntegerField(read_only=True)
    kind = serializers.ChoiceField(ServerKind.choices)
    name = serializers.CharField(read_only=True)
    token = serializers.CharField(max_length=500, write_only=True)
    libraries = ServerLibrarySerializer(many=True, read_only=True)
    state = serializers.ChoiceField(JobState.choices, source="sync.state", read_only=True)
    synced_at = serializers.DateTimeField(source="sync.synced_at", read_only=True, allow_null=True)
    problem = serializers.CharField(source="sync.problem", read_only=True)


class MediaAccountSerializer(serializers.Serializer[Account]):
    name = serializers.CharField(read_only=True)
    wants_playlist = serializers.BooleanField()
    expired = serializers.BooleanField(read_only=True)
    synced_at = serializers.DateTimeField(read_only=True, allow_null=True)
    problem = serializers.CharField(read_only=True)


class ServerLinkSerializer(serializers.Serializer[queries.ServerLink]):
    id = serializers.IntegerField(source="server.pk")
    kind = serializers.CharField(source="server.kind", help_text="jellyfin, emby or plex")
    name = serializers.CharField(source="server.name")
    takes_code = serializers.BooleanField()
    takes_password = serializers.BooleanField()
    account = MediaAccountSerializer(allow_null=True)


class PasswordLinkSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=200)
    password = serializers.CharField(max_length=500, allow_blank=True, trim_whitespace=False)


class LinkCodeSerializer(serializers.Serializer[LinkAttempt]):
    code = serializers.CharField(help_text="To enter in Jellyfin's Quick Connect.")
    url = serializers.CharField(allow_blank=True, help_text="For Plex: the page to approve it on.")
    expires_at = serializers.DateTimeField()


class HookSerializer(serializers.Serializer[Hook]):
    viewer_name = serializers.CharField(
        max_length=200, allow_blank=True, required=False, help_text="Yours on Jellyfin or Emby."
    )
    created_at = serializers.DateTimeField(read_only=True)
    last_event_at = serializers.DateTimeField(read_only=True, allow_null=True)
    last_result = serializers.ChoiceField(EventResult.choices, read_only=True, allow_blank=True)


class HookAddressSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It is given only once.")


class PlayLinkSerializer(serializers.Serializer[Copy]):
    server = serializers.CharField(source="server.name")
    url = serializers.CharField(source="play_url")


class MediaServersView(ListAPIView[Server]):
    permission_classes = [IsAdminUser]
    serializer_class = MediaServerSerializer

    def get_queryset(self) -> Any:
        return queries.servers()

    @extend_schema(responses={201: MediaServerSerializer})
    def post(self, request: Request) -> Response:
        """Connect a server. None of its libraries is read until it is chosen."""
        server = servers.add_server(**validated(MediaServerSerializer, request.data))
        return Response(_described(server.pk), status.HTTP_201_CREATED)


class MediaServerView(AdminView):
    serializer_class = MediaServerSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(_described(pk))

    @extend_schema(request=ServerSettingsSerializer)
    def put(self, request: Request, pk: int) -> Response:
        server = get_object_or_404(Server, pk=pk)
        servers.change_server(server=server, **validated(ServerSettingsSerializer, request.data))
        return Response(_described(pk))

    def delete(self, request: Request, pk: int) -> Response:
        servers.remove_server(server=get_object_or_404(Server, pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ServerSyncView(AdminView):
    @extend_schema(request=None, responses={202: MediaServerSerializer})
    def post(self, request: Request, pk: int) -> Response:
        schedule.sync_server_soon(get_object_or_404(Server, pk=pk))
        return Response(_described(pk), status.HTTP_202_ACCEPTED)


class ServerLibraryView(AdminView):
    serializer_class = ServerLibrarySerializer

    def put(self, request: Request, pk: int, library_id: int) -> Response:
        library = get_object_or_404(get_object_or_404(Server, pk=pk).libraries, pk=library_id)
        servers.choose_library(library=library, **validated(ServerLibrarySerializer, request.data))
        return Response(ServerLibrarySerializer(library).data)


class ServerLinksView(ListAPIView[Any]):
    """The servers, each with your account on it, if you have linked one."""

    serializer_class = ServerLinkSerializer

    def get_queryset(self) -> Any:
        return queries.server_links(_member(self.request))


class MediaAccountView(APIView):
    serializer_class = MediaAccountSerializer

    @extend_schema(request=PasswordLinkSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Link a Jellyfin or Emby account. The password is not kept."""
        account = accounts.link_with_password(
            user=_member(request),
            server=get_object_or_404(Server, pk=pk),
            **validated(PasswordLinkSerializer, request.data),
        )
        return Response(MediaAccountSerializer(account).data)

    def put(self, request: Request, pk: int) -> Response:
        account = _own_account(request, pk)
        wanted = validated(MediaAccountSerializer, request.data)["wants_playlist"]
        accounts.set_playlist(account=account, wanted=wanted)
        return Response(MediaAccountSerializer(account).data)

    def delete(self, request: Request, pk: int) -> Response:
        accounts.unlink(user=_member(request), server=get_object_or_404(Server, pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AccountSyncView(APIView):
    @extend_schema(request=None, responses={202: MediaAccountSerializer})
    def post(self, request: Request, pk: int) -> Response:
        account = _own_account(request, pk)
        schedule.sync_account_soon(account)
        return Response(MediaAccountSerializer(account).data, status.HTTP_202_ACCEPTED)


class LinkCodeView(APIView):
    @extend_schema(request=None, responses={201: LinkCodeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start linking with Quick Connect or a Plex PIN."""
        server = get_object_or_404(Server, pk=pk)
        attempt = accounts.start_link(user=_member(request), server=server)
        return Response(LinkCodeSerializer(attempt).data, status.HTTP_201_CREATED)


class FinishLinkView(APIView):
    @extend_schema(request=None, responses={200: MediaAccountSerializer, 202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Finish linking. The answer is 202 until the code has been approved."""
        server = get_object_or_404(Server, pk=pk)
        if account := accounts.finish_link(user=_member(request), server=server):
            return Response(MediaAccountSerializer(account).data)
        return Response(status=status.HTTP_202_ACCEPTED)


class HookView(APIView):
    serializer_class = HookSerializer

    def get(self, request: Request) -> Response:
        if not (hook := queries.hook_of(_member(request))):
            raise Http404
        return Response(HookSerializer(hook).data)

    @extend_schema(responses={201: HookAddressSerializer})
    def post(self, request: Request) -> Response:
        """Make your secret address for webhooks and Radarr. Any earlier one stops working."""
        secret = hooks.create_hook(user=_member(request), **validated(HookSerializer, request.data))
        address = {"url": request.build_absolute_uri(reverse("hook", args=[secret]))}
        return Response(HookAddressSerializer(address).data, status.HTTP_201_CREATED)

    def delete(self, request: Request) -> Response:
        hooks.revoke_hook(user=_member(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class FilmsToRateView(ListAPIView[Any]):
    """The films that you have just finished on a media server, and have not rated."""

    serializer_class = MovieSerializer

    def get_queryset(self) -> Any:
        return queries.films_to_rate(_member(self.request))


class FilmToRateView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Stop asking about this film."""
        hooks.stop_asking(user=_member(request), movie_id=pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class PlayLinksView(ListAPIView[Any]):
    """Where you can play this film."""

    serializer_class = PlayLinkSerializer

    def get_queryset(self) -> Any:
        user = _member(self.request)
        movie = get_object_or_404(Movie.objects.visible_to(user), pk=self.kwargs["pk"])
        return playable_copies(user.pk, movie.pk)


def _member(request: Request) -> User:
    return cast(User, request.user)


def _own_account(request: Request, server_id: int) -> Account:
    return get_object_or_404(get_object_or_404(Server, pk=server_id).accounts, user=request.user)


def _described(pk: int) -> Any:
    return MediaServerSerializer(get_object_or_404(queries.servers(), pk=pk)).data


urlpatterns = [
    path("media-servers/", MediaServersView.as_view(), name="media_servers"),
    path("media-servers/<int:pk>/", MediaServerView.as_view(), name="media_server"),
    path("media-servers/<int:pk>/sync/", ServerSyncView.as_view(), name="media_server_sync"),
    path(
        "media-servers/<int:pk>/libraries/<int:library_id>/",
        ServerLibraryView.as_view(),
        name="media_library",
    ),
    path("me/media-servers/", ServerLinksView.as_view(), name="media_links"),
    path("me/media-servers/<int:pk>/", MediaAccountView.as_view(), name="media_account"),
    path("me/media-servers/<int:pk>/sync/", AccountSyncView.as_view(), name="media_account_sync"),
    path("me/media-servers/<int:pk>/code/", LinkCodeView.as_view(), name="media_code"),
    path("me/media-servers/<int:pk>/code/finish/", FinishLinkView.as_view(), name="media_finish"),
    path("me/hook/", HookView.as_view(), name="hook"),
    path("me/to-rate/", FilmsToRateView.as_view(), name="films_to_rate"),
    path("me/to-rate/<int:pk>/", FilmToRateView.as_view(), name="film_to_rate"),
    path("movies/<int:pk>/play/", PlayLinksView.as_view(), name="play_links"),
]
