"""The poster store. A picture's name changes with it, so that browsers may keep each for good."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

FOLDER = "posters"
LARGEST_POSTER = 2 * 2**20
# What the names of each source's pictures start with.
SERVERS, WIKIPEDIA = "", "w"
DIGITS = 12


def name_for(prefix: str, identity: str) -> str:
    return prefix + hashlib.blake2b(identity.encode(), digest_size=DIGITS // 2).hexdigest()


def poster_path(name: str) -> str:
    return f"{FOLDER}/{name}.jpg"


def save(name: str, image: bytes) -> None:
    default_storage.delete(poster_path(name))
    default_storage.save(poster_path(name), ContentFile(image))


def stored_names(prefix: str) -> set[str]:
    try:
        names = {file.removesuffix(".jpg") for file in default_storage.listdir(FOLDER)[1]}
    except FileNotFoundError:
        return set()
    return {name for name in names if name[:-DIGITS] == prefix}


def delete_all_but(prefix: str, kept: set[str]) -> None:
    for name in stored_names(prefix) - kept:
        default_storage.delete(poster_path(name))
