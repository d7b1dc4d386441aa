from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.exceptions import ValidationError as ServiceError
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer a service's refusal with a 400, like a serializer's."""
    if isinstance(error, ServiceError):
        error = ValidationError(as_serializer_error(error))
    elif isinstance(error, RecursionError):
        error = ParseError(_("The request is nested too deeply."))
    elif isinstance(error, RequestDataTooBig):
        return Response({"detail": _("The request is too large.")}, status=413)
    return exception_handler(error, context)
