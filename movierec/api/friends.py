"""Following and followers, the feed, and films sent between friends."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path, re_path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.comments import CommentSerializer
from movierec.api.members import PublishedRatingSerializer
from movierec.api.serializers import MovieSerializer, validated
from movierec.movies.models import Movie
from movierec.ratings.models import Rating
from movierec.social.feed.queries import CURSOR_PATTERN, FeedItem, feed_of
from movierec.social.friends import history, queries, sending, services
from movierec.social.friends.models import LONGEST_NOTE, Follow, SentFilm
from movierec.users.models import User
from movierec.users.queries import USERNAME, named


class UsernameSerializer(serializers.Serializer[User]):
    username = serializers.CharField()


class FindSerializer(serializers.Serializer[None]):
    search = serializers.CharField(default="", allow_blank=True, help_text="A username's start.")


class FollowedSerializer(serializers.Serializer[Follow]):
    username = serializers.CharField(source="followed.username")
    pending = serializers.BooleanField(source="is_pending")
    approved = serializers.BooleanField(help_text="Whether you also see their diary and hearts.")
    agreement = serializers.IntegerField(
        allow_null=True, help_text="0 for opposite tastes, 50 for unrelated ones, 100 at most."
    )
    films_in_common = serializers.IntegerField(allow_null=True)


class FollowerSerializer(serializers.Serializer[Follow]):
    username = serializers.CharField(source="follower.username")
    approved = serializers.BooleanField(help_text="Whether they also see your diary and hearts.")
    created_at = serializers.DateTimeField()


class FeedQuerySerializer(serializers.Serializer[None]):
    before = serializers.RegexField(CURSOR_PATTERN, default="", help_text="As given in `next`.")
    member = serializers.CharField(default="", help_text="Only this member's items.")


class FeedListSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class FeedItemSerializer(serializers.Serializer[FeedItem]):
    kind = serializers.CharField(help_text="rating, viewing, comment, list or import")
    username = serializers.CharField(source="member.username")
    time = serializers.DateTimeField(source="cursor.time")
    movie = MovieSerializer(allow_null=True)
    rating = serializers.FloatField(source="stars", allow_null=True)
    date = serializers.DateField(allow_null=True)
    comment = CommentSerializer(allow_null=True)
    list = FeedListSerializer(source="movie_list", allow_null=True)
    imported_ratings = serializers.IntegerField(allow_null=True)
    imported_viewings = serializers.IntegerField(allow_null=True)


class FeedSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = FeedItemSerializer(many=True)


class FriendWhoSawSerializer(serializers.Serializer[history.FriendWhoSaw]):
    username = serializers.CharField()
    rating = serializers.FloatField(source="stars", allow_null=True)
    liked = serializers.BooleanField()
    date = serializers.DateField(allow_null=True, help_text="Their last viewing.")


class SendSerializer(serializers.Serializer[None]):
    to = serializers.CharField(help_text="A username.")
    text = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


class SentFilmSerializer(serializers.Serializer[SentFilm]):
    id = serializers.IntegerField()
    sender = serializers.CharField(source="sender.username")
    movie = MovieSerializer()
    text = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()


class Feed(APIView):
    @extend_schema(parameters=[FeedQuerySerializer], responses=FeedSerializer)
    def get(self, request: Request) -> Response:
        """What the members whom you follow have done, newest first."""
        user, query = member(request), validated(FeedQuerySerializer, request.query_params)
        name = query["member"]
        only = get_object_or_404(queries.known_member(user, name)) if name else None
        items, older = feed_of(user, before=query["before"], member=only)
        link = older and replace_query_param(request.build_absolute_uri(), "before", str(older))
        return Response(FeedSerializer({"next": link, "results": items}).data)


@extend_schema_view(get=extend_schema(parameters=[FindSerializer]))
class FindableMembers(ListAPIView[User]):
    """The members who chose to be found."""

    serializer_class = UsernameSerializer

    def get_queryset(self) -> QuerySet[User]:
        start = validated(FindSerializer, self.request.query_params)["search"]
        return queries.find_members(member(self.request), start)


class Following(ListAPIView[Follow]):
    serializer_class = FollowedSerializer

    def get_queryset(self) -> QuerySet[Follow]:
        return queries.following(member(self.request))


class OneFollowed(APIView):
    @extend_schema(responses=FollowedSerializer)
    def get(self, request: Request, username: str) -> Response:
        follows = queries.following(member(request)).filter(followed__in=named(username))
        return Response(FollowedSerializer(get_object_or_404(follows)).data)

    @extend_schema(request=None, responses=FollowedSerializer)
    def put(self, request: Request, username: str) -> Response:
        """Follow a member whose ratings are public, or ask any other."""
        other = get_object_or_404(queries.known_member(member(request), username))
        follow = services.follow(user=member(request), member=other)
        return Response(FollowedSerializer(follow).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        if other := named(username).first():
            services.end_follow(follower=member(request), followed=other)
        return Response(status=204)


class FriendRatings(ListAPIView[Rating]):
    serializer_class = PublishedRatingSerializer

    def get_queryset(self) -> QuerySet[Rating]:
        user = member(self.request)
        followed = named(self.kwargs["username"]).filter(pk__in=queries.followed_ids(user))
        return history.ratings_of_friend(user, get_object_or_404(followed))


class Followers(ListAPIView[Follow]):
    serializer_class = FollowerSerializer

    def get_queryset(self) -> QuerySet[Follow]:
        return queries.followers(member(self.request))


class FollowRequests(ListAPIView[Follow]):
    serializer_class = FollowerSerializer

    def get_queryset(self) -> QuerySet[Follow]:
        return queries.requests_to(member(self.request))


class OneFollower(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        """Approve them."""
        services.approve(user=member(request), username=username)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        """Decline their request, or remove them."""
        if other := named(username).first():
            services.end_follow(follower=other, followed=member(request))
        return Response(status=204)


class BlockedMembers(ListAPIView[User]):
    serializer_class = UsernameSerializer

    def get_queryset(self) -> QuerySet[User]:
        return queries.blocked_by(member(self.request))


class OneBlocked(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        other = get_object_or_404(queries.blockable_member(member(request), username))
        services.block(user=member(request), member=other)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        if other := named(username).first():
            services.unblock(user=member(request), member=other)
        return Response(status=204)


class FriendsWhoSaw(APIView):
    @extend_schema(responses=FriendWhoSawSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        movie = get_object_or_404(Movie.objects.visible_to(request.user), pk=pk)
        saw = history.friends_who_saw(member(request), movie)
        return Response(FriendWhoSawSerializer(saw, many=True).data)  # type: ignore[arg-type]


class Recipients(ListAPIView[User]):
    """The members to whom you can send a film."""

    serializer_class = UsernameSerializer

    def get_queryset(self) -> QuerySet[User]:
        return queries.recipients(member(self.request))


class SendFilm(APIView):
    @extend_schema(request=SendSerializer, responses={201: SentFilmSerializer})
    def post(self, request: Request, pk: int) -> Response:
        movie = get_object_or_404(Movie.objects.visible_to(request.user), pk=pk)
        data = validated(SendSerializer, request.data)
        sent = sending.send_film(user=member(request), movie=movie, **data)
        return Response(SentFilmSerializer(sent).data, 201)


class Inbox(ListAPIView[SentFilm]):
    """The films that friends have sent you, newest first."""

    serializer_class = SentFilmSerializer

    def get_queryset(self) -> QuerySet[SentFilm]:
        return queries.inbox(member(self.request))


class OneSentFilm(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        sending.dismiss(sent=get_object_or_404(member(request).received_films, pk=pk))
        return Response(status=204)


urlpatterns = [
    path("feed/", Feed.as_view(), name="feed"),
    path("friends/find/", FindableMembers.as_view(), name="findable_members"),
    path("friends/following/", Following.as_view(), name="following"),
    re_path(rf"^friends/following/{USERNAME}/$", OneFollowed.as_view(), name="followed"),
    re_path(
        rf"^friends/following/{USERNAME}/ratings/$", FriendRatings.as_view(), name="friend_ratings"
    ),
    path("friends/followers/", Followers.as_view(), name="followers"),
    re_path(rf"^friends/followers/{USERNAME}/$", OneFollower.as_view(), name="follower"),
    path("friends/requests/", FollowRequests.as_view(), name="follow_requests"),
    path("friends/blocked/", BlockedMembers.as_view(), name="blocked_members"),
    re_path(rf"^friends/blocked/{USERNAME}/$", OneBlocked.as_view(), name="blocked_member"),
    path("friends/recipients/", Recipients.as_view(), name="recipients"),
    path("friends/inbox/", Inbox.as_view(), name="inbox"),
    path("friends/inbox/<int:pk>/", OneSentFilm.as_view(), name="sent_film"),
    path("movies/<int:pk>/friends/", FriendsWhoSaw.as_view(), name="friends_who_saw"),
    path("movies/<int:pk>/send/", SendFilm.as_view(), name="send_film"),
]
