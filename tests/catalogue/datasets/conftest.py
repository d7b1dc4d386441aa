import io

import pytest
from django.core.management import call_command

MOVIES = """movieId,title,genres
1,"Matrix, The (1999)",Action|Sci-Fi
2,Emma (1996),Romance
3,Emma (1996),Comedy|Romance
4,Nameless,(no genres listed)
5,"Misérables, Les (1995)",Children
"""
RATINGS = """userId,movieId,rating,timestamp
7,1,4.5,1000
7,2,3.0,0
9,1,0.5,2000
9,5,5.0,3000
"""


@pytest.fixture
def release(tmp_path):
    """Writes a small CSV release, with any file changed, added or (by None) left out."""

    def write(name="small", **files):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True, parents=True)
        for file, text in {"movies_csv": MOVIES, "ratings_csv": RATINGS, **files}.items():
            if text is not None:
                data = text if isinstance(text, bytes) else text.encode()
                (folder / file.replace("_", ".")).write_bytes(data)
        return folder

    write.movies, write.ratings = MOVIES, RATINGS
    return write


@pytest.fixture
def run(db, capsys):
    """Runs a command, and gives all that it printed."""

    def command(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out)
        return capsys.readouterr().err + out.getvalue()

    return command
