"""The models as a process holds them."""

import io
import logging
from functools import cache

import numpy as np
from django.conf import settings

from movierec.core.encoder import Encoder, from_folder, from_hub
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
    if not queries.uses_encoder():
        return OpinionModel.load()
    try:
        encoder = Encoder(from_hub if source.lower() == "hub" else from_folder(source))
    # ONNX Runtime's errors share no base class but this one.
    except Exception as error:
        message = f"The encoder that MOVIEREC_TEXT_ENCODER names can't be read: {error}"
        raise _unavailable(message) from error
    return OpinionModel.load(encode=encoder)


def _unavailable(message: str) -> EncoderUnavailable:
    logger.error("Comments get no tone. %s", message)
    return EncoderUnavailable(message)
