"""What the opinion model has read in comments. All of it is automatic, and can be wrong."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.ratings import visible_movie
from movierec.api.serializers import validated
from movierec.comments.queries import own_comment
from movierec.opinions import queries, services
from movierec.opinions.models import CommentOpinion


class QuoteSerializer(serializers.Serializer[CommentOpinion]):
    comment_id = serializers.IntegerField()
    author = serializers.CharField(source="comment.user.username")
    text = serializers.CharField(source="quote")


class OpinionSummarySerializer(serializers.Serializer[queries.Summary]):
    positive = serializers.IntegerField()
    neutral = serializers.IntegerField(help_text="How many have no clear tone.")
    negative = serializers.IntegerField()
    praise = QuoteSerializer(allow_null=True)
    complaint = QuoteSerializer(allow_null=True)
    covered = serializers.BooleanField(help_text="You haven't seen it, so the quotes may spoil it.")


class MovieOpinionsSerializer(serializers.Serializer[dict[str, object]]):
    summary = OpinionSummarySerializer(
        allow_null=True, help_text=f"Null until {queries.FEWEST_VOICES} members have an opinion."
    )


class OffersSerializer(serializers.Serializer[queries.Offers]):
    pending = serializers.BooleanField(help_text="The comment has not been read yet.")
    stars = serializers.FloatField(allow_null=True, help_text="To accept them, rate the film.")
    cover = serializers.BooleanField(help_text="It retells the plot. To accept, set `spoiler`.")


class DeclineSerializer(serializers.Serializer[None]):
    decline = serializers.ChoiceField(["stars", "cover"])


class MovieOpinions(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @extend_schema(responses=MovieOpinionsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What people say of a film in public comments. Tone is read automatically."""
        summary = queries.summary_of(visible_movie(request, pk), request.user)
        return Response(MovieOpinionsSerializer({"summary": summary}).data)


class CommentOffers(APIView):
    @extend_schema(responses=OffersSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Suggested stars for your own comment, and whether to cover it as a spoiler."""
        comment = own_comment(request.user, pk)
        return Response(OffersSerializer(queries.offers_for(comment)).data)

    @extend_schema(request=DeclineSerializer, responses=OffersSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Decline an offer. Declining the stars also takes the comment's tone away."""
        comment = own_comment(request.user, pk)
        offer = validated(DeclineSerializer, request.data)["decline"]
        services.decline(user=member(request), comment=comment, offer=offer)
        return self.get(request, pk)


urlpatterns = [
    path("movies/<int:pk>/opinions/", MovieOpinions.as_view(), name="movie_opinions"),
    path("comments/<int:pk>/offers/", CommentOffers.as_view(), name="comment_offers"),
]
