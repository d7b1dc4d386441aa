"""The models as a process holds them."""

import io
import logging
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings

from movierec.core.encoder import Encoder
from movierec.core.jobs.services import JobFailed
from movierec.opinions import queries
from movierec.opinions.engine.model import OpinionModel

logger = logging.getLogger(__name__)


class EncoderUnavailable(JobFailed):
    """The message says what the operator should do."""


def built_in_model() -> OpinionModel:
    return _load(settings.TEXT_ENCODER)


def live_model() -> tuple[OpinionModel, str]:
    """The site's adapted model if it has one, or else the built-in one, and its name."""
    model = built_in_model()
    pk, weights = queries.live_adaptations().values_list("pk", "weights").first() or (None, None)
    if weights:
        model = model.with_weights(np.load(io.BytesIO(weights)))
    return model, queries.model_name(pk)


@cache
def _load(source: str) -> OpinionModel:
    if not source:
        return OpinionModel.load()
    try:
        encoder = Encoder(None if source.lower() == "hub" else Path(source).expanduser())
    except ImportError as error:
        message = "MOVIEREC_TEXT_ENCODER is set, so install movierec with its `text` extra."
        raise _unavailable(message) from error
    # ONNX Runtime's errors share no base class but this one.
    except Exception as error:
        message = f"The encoder that MOVIEREC_TEXT_ENCODER names can't be read: {error}"
        raise _unavailable(message) from error
    return OpinionModel.load(encode=encoder)


def _unavailable(message: str) -> EncoderUnavailable:
    logger.error("Comments get no tone. %s", message)
    return EncoderUnavailable(message)
