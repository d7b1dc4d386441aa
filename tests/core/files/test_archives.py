import io
import zipfile

import pytest

from movierec.core.files.archives import is_zip, open_zip
from movierec.core.files.errors import FileError


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(data, most_bytes=2**20):
    with open_zip(io.BytesIO(data), "films.zip", most_bytes) as entries:
        return {str(entry.path): entry.open().read() for entry in entries}


def test_hidden_files_are_left_out():
    data = zipped({"a\\b.csv": "1", "__MACOSX/a/._b.csv": "2", "a/.DS_Store": "3", "c/": ""})
    assert read(data) == {"a/b.csv": b"1"}


def test_too_large_a_zip_is_refused_before_it_is_unpacked():
    with pytest.raises(FileError, match="more than 1 MB"):
        read(zipped({"a": bytes(2**20 + 1)}))


def test_damage_is_named():
    data = zipped({"a.csv": "".join(map(str, range(999)))})
    for damaged in [data[:-30], data[:60] + bytes(20) + data[80:]]:
        assert is_zip(io.BytesIO(damaged))
        with pytest.raises(FileError, match="damaged or incomplete"):
            read(damaged)
