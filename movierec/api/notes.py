"""A member's subscription to the weekly note."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.serializers import validated
from movierec.core.submissions.origin import origin_of
from movierec.notes import services
from movierec.notes.models import Subscription


class SubscriptionSerializer(serializers.Serializer[Any]):
    by_mail = serializers.BooleanField(default=False, help_text="Needs a confirmed address.")
    feed_url = serializers.CharField(read_only=True, help_text="Atom. It needs no token.")


class SubscriptionView(APIView):
    serializer_class = SubscriptionSerializer

    def get(self, request: Request) -> Response:
        found = get_object_or_404(Subscription, user=request.user)
        url = request.build_absolute_uri(reverse("note_feed", args=[found.feed_key]))
        return Response({"by_mail": found.by_mail, "feed_url": url})

    def put(self, request: Request) -> Response:
        choices = validated(SubscriptionSerializer, request.data)
        services.subscribe(user=member(request), origin=origin_of(request), **choices)
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        services.unsubscribe(user=member(request))
        return Response(status=204)


urlpatterns = [path("me/note/", SubscriptionView.as_view(), name="note")]
