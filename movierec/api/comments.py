"""Comments, reports and the moderation queue."""

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAdminUser, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.ratings import visible_movie
from movierec.api.serializers import MovieSerializer, validated
from movierec.comments import moderation, queries, services
from movierec.comments.models import Comment, Report, ReportReason
from movierec.opinions.models import Tone


class CommentTextSerializer(serializers.Serializer[Comment]):
    text = serializers.CharField(help_text=f"Plain text, up to {services.LONGEST} characters.")
    spoiler = serializers.BooleanField(default=False)


class NewCommentSerializer(CommentTextSerializer):
    parent = serializers.IntegerField(  # type: ignore[assignment]
        default=None, allow_null=True, help_text="The comment that this replies to."
    )


class CommentSerializer(serializers.Serializer[Comment]):
    id = serializers.IntegerField()
    movie_id = serializers.IntegerField()
    parent = serializers.IntegerField(source="parent_id", allow_null=True)  # type: ignore[assignment]
    author = serializers.CharField(source="user.username", allow_null=True)
    text = serializers.CharField(allow_blank=True)
    spoiler = serializers.BooleanField()
    covered = serializers.BooleanField(help_text="An admin made it a spoiler, and it stays one.")
    private = serializers.BooleanField(help_text="An imported review that is not yet published.")
    deleted = serializers.BooleanField(help_text="Kept, empty, because it has replies.")
    tone = serializers.ChoiceField(
        Tone.choices,
        source="opinion.tone_if_read",
        allow_blank=True,
        allow_null=True,
        help_text="Automatic. Null until it is read; blank for no opinion, or another language.",
    )
    created_at = serializers.DateTimeField()
    edited_at = serializers.DateTimeField(allow_null=True)


class OwnCommentSerializer(CommentSerializer):
    movie = MovieSerializer()


class CommentReportSerializer(serializers.Serializer[Report]):
    reporter = serializers.CharField(source="user.username", read_only=True, allow_null=True)
    reason = serializers.ChoiceField(ReportReason.choices)
    text = serializers.CharField(read_only=True, help_text="The comment as it was reported.")
    note = serializers.CharField(max_length=500, allow_blank=True, default="")


class ReportedCommentSerializer(OwnCommentSerializer):
    reports = CommentReportSerializer(many=True)


class ToneFilterSerializer(serializers.Serializer[None]):
    tone = serializers.ChoiceField(Tone.choices, default="", allow_blank=True)


class VerdictSerializer(serializers.Serializer[None]):
    verdict = serializers.ChoiceField(moderation.VERDICTS)


@extend_schema_view(get=extend_schema(parameters=[ToneFilterSerializer]))
class MovieComments(ListAPIView[Comment]):
    """A film's comments and their replies, newest first."""

    permission_classes = [IsAuthenticatedOrReadOnly]
    serializer_class = CommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        movie = visible_movie(self.request, self.kwargs["pk"])
        tone = validated(ToneFilterSerializer, self.request.query_params)["tone"]
        return queries.comments_on(movie, self.request.user, tone)

    @extend_schema(request=NewCommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        comment = services.write_comment(
            user=member(request),
            movie=visible_movie(request, pk),
            **validated(NewCommentSerializer, request.data),
        )
        return Response(CommentSerializer(comment).data, 201)


class OneComment(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @extend_schema(responses=CommentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(CommentSerializer(queries.visible_comment(request.user, pk)).data)

    @extend_schema(request=CommentTextSerializer, responses=CommentSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        comment = queries.visible_comment(request.user, pk)
        changes = CommentTextSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        services.edit_comment(user=member(request), comment=comment, **changes.validated_data)
        return self.get(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete your own comment or, as an admin, anyone's."""
        services.delete_comment(
            user=member(request), comment=queries.visible_comment(request.user, pk)
        )
        return Response(status=204)


class Replies(ListAPIView[Comment]):
    """A comment's replies, oldest first."""

    permission_classes = [IsAuthenticatedOrReadOnly]
    serializer_class = CommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        return queries.replies_to(
            queries.visible_comment(self.request.user, self.kwargs["pk"]), self.request.user
        )


class Publication(APIView):
    @extend_schema(request=None, responses=CommentSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Publish an imported review."""
        comment = queries.visible_comment(request.user, pk)
        services.publish_comment(user=member(request), comment=comment)
        return Response(CommentSerializer(comment).data)


class OwnComments(ListAPIView[Comment]):
    serializer_class = OwnCommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        return queries.written_by(member(self.request))


class PublicationOfAll(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Publish all your imported reviews."""
        services.publish_all(user=member(request))
        return Response(status=204)


class Reporting(APIView):
    @extend_schema(request=CommentReportSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        services.report_comment(
            user=member(request),
            comment=queries.visible_comment(request.user, pk),
            **validated(CommentReportSerializer, request.data),
        )
        return Response(status=204)


class Queue(ListAPIView[Comment]):
    """Reported comments, longest waiting first."""

    permission_classes = [IsAdminUser]
    serializer_class = ReportedCommentSerializer

    def get_queryset(self) -> QuerySet[Comment]:
        return queries.reported()


class Verdict(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=VerdictSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Settle a comment's reports: keep it, cover it as a spoiler, or remove it."""
        comment = queries.visible_comment(request.user, pk)
        moderation.settle_reports(comment=comment, **validated(VerdictSerializer, request.data))
        return Response(status=204)


urlpatterns = [
    path("movies/<int:pk>/comments/", MovieComments.as_view(), name="movie_comments"),
    path("comments/<int:pk>/", OneComment.as_view(), name="comment"),
    path("comments/<int:pk>/replies/", Replies.as_view(), name="comment_replies"),
    path("comments/<int:pk>/publish/", Publication.as_view(), name="comment_publish"),
    path("comments/<int:pk>/report/", Reporting.as_view(), name="comment_report"),
    path("me/comments/", OwnComments.as_view(), name="my_comments"),
    path("me/comments/publish/", PublicationOfAll.as_view(), name="comments_publish"),
    path("moderation/", Queue.as_view(), name="moderation"),
    path("moderation/<int:pk>/", Verdict.as_view(), name="verdict"),
]
