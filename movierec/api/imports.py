"""A member's imports and their reports."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.serializers import JobSerializer, MovieSerializer, validated
from movierec.imports import corrections, queries, services
from movierec.imports.formats.columns import MEANINGS
from movierec.imports.formats.entries import CHOICES, Note, QuestionKind
from movierec.imports.formats.registry import FORMATS
from movierec.imports.models import Import, ImportRow, ImportStatus, Outcome
from movierec.movies.facts import IDS
from movierec.ratings.models import MarkKind

TOTALS = ["ratings", "viewings", "tagged", "reviews", "lists", "list_entries", *MarkKind.values]


class ColumnSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    meaning = serializers.CharField(help_text="Our guess.")
    cells = serializers.ListField(child=serializers.CharField())


class QuestionSerializer(serializers.Serializer[Any]):
    about = serializers.ChoiceField(QuestionKind.choices)
    doubt = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField())
    columns = ColumnSerializer(many=True, required=False)


class OutcomesSerializer(serializers.Serializer[Any]):
    matched = serializers.IntegerField()
    added = serializers.IntegerField()
    ambiguous = serializers.IntegerField()
    skipped = serializers.IntegerField()


class ImportSerializer(JobSerializer):
    status = serializers.ChoiceField(
        ImportStatus.choices, help_text="The state, told more exactly."
    )
    name = serializers.CharField()
    format = serializers.ChoiceField(list(FORMATS), source="source", allow_blank=True)
    scale = serializers.IntegerField(allow_null=True)
    question = serializers.SerializerMethodField()
    rows = serializers.SerializerMethodField()
    totals = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="How many ratings, viewings, tagged viewings, reviews, lists, list entries and"
        " marks of each kind it has saved.",
    )
    unused = serializers.ListField(child=serializers.CharField())
    unused_columns = serializers.ListField(child=serializers.CharField())
    not_restored = serializers.DictField(
        help_text="The clubs, follows, blocks and choices about privacy that an archive holds."
    )

    def to_representation(self, job: Any) -> dict[str, Any]:
        data = super().to_representation(job)
        return data | {"totals": dict.fromkeys(TOTALS, 0) | data["totals"]}

    @extend_schema_field(QuestionSerializer(allow_null=True))
    def get_question(self, job: Import) -> dict[str, Any] | None:
        choices = [str(value) for value, _ in job.choices] or list(MEANINGS)
        question = {"about": job.asked, "doubt": job.doubt, "choices": choices} | job.preview
        return question if job.status == ImportStatus.ASKING else None

    @extend_schema_field(OutcomesSerializer)
    def get_rows(self, job: Import) -> Any:
        return self.context["counts"][job.pk]


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    scale = serializers.ChoiceField(CHOICES[QuestionKind.SCALE], required=False)
    date_order = serializers.ChoiceField(CHOICES[QuestionKind.DATE_ORDER], required=False)
    meaning = serializers.ChoiceField(CHOICES[QuestionKind.MEANING], required=False)


class ImportAnswerSerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(required=False, help_text="One of the question's choices.")
    columns = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="For a question about `columns`: one of its choices for each column's name.",
    )


class ImportRowSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="row.pk")
    file = serializers.CharField(source="row.file")
    line = serializers.IntegerField(source="row.line")
    title = serializers.CharField(source="row.title", allow_blank=True)
    year = serializers.IntegerField(source="row.year", allow_null=True)
    rating = serializers.FloatField(source="row.stars", allow_null=True)
    outcome = serializers.ChoiceField(Outcome.choices, source="row.outcome")
    loose = serializers.BooleanField(
        source="row.loose", help_text="Matched though its title or year differs a little."
    )
    note = serializers.ChoiceField(Note.choices, source="row.note", allow_blank=True)
    message = serializers.CharField(source="row.get_note_display", allow_blank=True)
    detail = serializers.CharField(source="row.detail", allow_blank=True)
    movie = MovieSerializer(source="row.movie", allow_null=True)
    candidates = MovieSerializer(many=True, source="movies")


class RowFilterSerializer(serializers.Serializer[Any]):
    outcome = serializers.ChoiceField(Outcome.choices, required=False)


class SettlementSerializer(serializers.Serializer[Any]):
    choice = serializers.ChoiceField(corrections.CHOICES, default="film")
    movie = serializers.IntegerField(
        source="movie_id",
        min_value=IDS.start,
        max_value=IDS[-1],
        required=False,
        help_text="The film's id, where the choice is `film`.",
    )


def own_import(request: Request, pk: int) -> Import:
    return get_object_or_404(queries.imports_of(member(request)), pk=pk)


def described(job: Import, code: int = status.HTTP_200_OK) -> Response:
    context = {"counts": queries.outcome_counts([job])}
    return Response(ImportSerializer(job, context=context).data, code)


class ImportsView(GenericAPIView[Import]):
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="imports_list", responses=ImportSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your imports, latest first."""
        jobs = self.paginate_queryset(queries.imports_of(member(request))) or []
        context = {"counts": queries.outcome_counts(jobs)}
        return self.get_paginated_response(ImportSerializer(jobs, many=True, context=context).data)

    @extend_schema(request=UploadSerializer, responses={202: ImportSerializer})
    def post(self, request: Request) -> Response:
        """Upload an export from another service. Its content decides the format.

        Follow the import until its `status` is `done`, `failed` or `asking`. The other fields
        answer ahead what it might ask.
        """
        services.check_length(request=request)
        upload = validated(UploadSerializer, request.data)
        job = services.start_import(user=member(request), name=upload["file"].name, **upload)
        return described(job, status.HTTP_202_ACCEPTED)


class ImportView(APIView):
    serializer_class = ImportSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How far an import has come, what it asks, and what came of it."""
        return described(own_import(request, pk))


class AnswerView(APIView):
    @extend_schema(request=ImportAnswerSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Answer the import's question, and so start it again."""
        job = own_import(request, pk)
        services.answer_import(job=job, **validated(ImportAnswerSerializer, request.data))
        return described(job, status.HTTP_202_ACCEPTED)


class CancelView(APIView):
    @extend_schema(request=None, responses=ImportSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Stop the import. What it has saved so far stays, until it is undone."""
        services.cancel_import(job=(job := own_import(request, pk)))
        return described(job)


class UndoView(APIView):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Take back what the import saved, except where you have changed it since."""
        services.undo_import(job=(job := own_import(request, pk)))
        return described(job, status.HTTP_202_ACCEPTED)


class OverwriteView(APIView):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Save the file's rating for each row whose note is `kept`, in place of your own."""
        services.overwrite_ratings(job=(job := own_import(request, pk)))
        return described(job, status.HTTP_202_ACCEPTED)


class RowsView(GenericAPIView[ImportRow]):
    @extend_schema(
        operation_id="imports_rows_list",
        parameters=[RowFilterSerializer],
        responses=ImportRowSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        """The import's report: a row for each film, and for each line that was skipped."""
        job = own_import(request, pk)
        rows = queries.rows_of(job, **validated(RowFilterSerializer, request.query_params))
        lines = queries.with_candidates(member(request), self.paginate_queryset(rows) or [])
        return self.get_paginated_response(ImportRowSerializer(lines, many=True).data)


class RowView(APIView):
    @extend_schema(request=SettlementSerializer, responses=ImportRowSerializer)
    def put(self, request: Request, pk: int, row_pk: int) -> Response:
        """Settle or correct a row: move it to a `film`, `add` it as a new one, or `skip` it."""
        row = get_object_or_404(queries.member_rows(member(request)), job__pk=pk, pk=row_pk)
        corrections.settle_row(row=row, **validated(SettlementSerializer, request.data))
        return Response(ImportRowSerializer(*queries.with_candidates(member(request), [row])).data)


urlpatterns = [
    path("imports/", ImportsView.as_view(), name="imports"),
    path("imports/<int:pk>/", ImportView.as_view(), name="import"),
    path("imports/<int:pk>/answer/", AnswerView.as_view(), name="import_answer"),
    path("imports/<int:pk>/cancel/", CancelView.as_view(), name="import_cancel"),
    path("imports/<int:pk>/undo/", UndoView.as_view(), name="import_undo"),
    path("imports/<int:pk>/overwrite/", OverwriteView.as_view(), name="import_overwrite"),
    path("imports/<int:pk>/rows/", RowsView.as_view(), name="import_rows"),
    path("imports/<int:pk>/rows/<int:row_pk>/", RowView.as_view(), name="import_row"),
]
