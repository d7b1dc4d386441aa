from typing import Any

from django.core.exceptions import ValidationError as ServiceError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer a service's refusal with a 400, like a serializer's."""
    if isinstance(error, ServiceError):
        error = ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
