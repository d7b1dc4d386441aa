"""Getting the encoder into the model store, and from there into a process."""

import logging

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from movierec.catalogue.encoding.services import is_on, needs_download
from movierec.core import encoder
from movierec.core.encoder_process import EncoderProcess
from movierec.core.jobs.services import JobFailed

logger = logging.getLogger(__name__)

FOLDER = "encoder"
WHOLE = f"{FOLDER}/whole"  # It is written last, so that half a download is never read.


def download() -> None:
    """Raises JobFailed. It does nothing if the store has the encoder, or a folder is to be used."""
    if not (is_on() and needs_download()) or default_storage.exists(WHOLE):
        return
    try:
        contents = {name: encoder.from_hub(name) for name in encoder.FILES}
    except Exception as error:  # The hub's client has errors of many kinds.
        message = _("The sentence encoder could not be downloaded (%(reason)s).")
        raise JobFailed(message % {"reason": type(error).__name__}) from error
    for name, content in contents.items():
        default_storage.delete(f"{FOLDER}/{name}")
        default_storage.save(f"{FOLDER}/{name}", ContentFile(content))
    default_storage.save(WHOLE, ContentFile(encoder.HUB_NAME.encode()))


def load() -> encoder.Encoder:
    """For a job, whose process ends with it. Raises JobFailed."""
    try:
        return encoder.Encoder(_read)
    except Exception as error:  # ONNX Runtime's errors share no base class but this one.
        message = _("The sentence encoder can’t be read (%(reason)s).")
        raise JobFailed(message % {"reason": error}) from error


def for_questions() -> EncoderProcess | None:
    if not is_on():
        return None
    try:
        _process.wake()
    except Exception as error:
        logger.warning("The sentence encoder can't be read, so questions go by words: %s", error)
        return None
    return _process


def _read(name: str) -> bytes:
    if not needs_download():
        return encoder.from_folder(settings.TEXT_ENCODER)(name)
    with default_storage.open(f"{FOLDER}/{name}") as file:
        return file.read()


_process = EncoderProcess(_read)
