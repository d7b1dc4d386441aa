"""Time and memory of `import_catalogue` on made-up files of the size of IMDb's.

    python -m benchmarks.imdb_files FOLDER

The first run writes the files into FOLDER. The command then loads them into an empty site, and is
compared by CPU time with a bare Python loop over the same lines.
"""

import argparse
import gzip
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from movierec.catalogue.readers.imdb import HEADERS

TITLES, NAMES, PRINCIPALS_A_TITLE = 12_000_000, 15_000_000, 8
GROUP = 1000  # Lines are written a thousand ids at a time, from a few prepared groups.
TEMPLATES = 50
MORE_COLUMNS = {
    "title.principals": " job characters",
    "name.basics": " birthYear deathYear primaryProfession knownForTitles",
}


def made_up_lines(name: str, draw: random.Random) -> Iterator[str]:
    """The lines for one group of ids, with @ in place of each id's leading digits.

    Of a thousand titles, 60 are films and 130 are rated. Five films and three episodes have over
    a thousand votes, which makes 60,000 such films in all.
    """

    def words(count: int) -> str:
        return " ".join(
            "".join(draw.choices("etaoinshrdlucm", k=draw.randint(3, 8))).title()
            for _ in range(count)
        )

    def person() -> str:
        # Each group has its own people, so that the films have about 400,000 between them.
        return f"nm@{draw.randrange(40 if popular else GROUP):03}"

    for n in range(GROUP):
        popular = n % 200 == 0
        film, key = popular or n % 18 == 1, f"tt@{n:03}"
        if name == "name.basics":
            full_name = f"{words(1)} @{words(1)}"
            yield f"nm@{n:03}\t{full_name}\t\\N\t\\N\tactor,writer\ttt{draw.getrandbits(23)}"
        elif name == "title.ratings" and n % 8 == 0:
            many = popular or n in (8, 16, 24)
            votes = draw.randint(1000, 90_000) if many else draw.randint(5, 999)
            yield f"{key}\t{draw.randint(20, 90) / 10}\t{votes}"
        elif name == "title.basics":
            kind = "movie" if film else "short" if n % 6 == 3 else "tvEpisode"
            title, year = f"{words(2)} @", draw.randint(1920, 2025)
            yield f"{key}\t{kind}\t{title}\t{title}\t0\t{year}\t\\N\t{n % 90 + 60}\tComedy,Drama"
        elif name == "title.crew":
            yield f"{key}\t{person()}\t{person()},{person()}"
        elif name == "title.principals":
            for order in range(1, PRINCIPALS_A_TITLE + 1):
                role = f'actor\t\\N\t["{words(1)}"]' if order < 7 else "producer\tproducer\t\\N"
                yield f"{key}\t{order}\t{person()}\t{role}"


def generate(folder: Path) -> None:
    draw = random.Random(0)
    for name, header in HEADERS.items():
        groups = [("\n".join(made_up_lines(name, draw)) + "\n").encode() for _ in range(TEMPLATES)]
        with gzip.open(folder / f"{name}.tsv.gz", "wb", compresslevel=1) as file:
            file.write((header + MORE_COLUMNS.get(name, "") + "\n").replace(" ", "\t").encode())
            for group in range((NAMES if name == "name.basics" else TITLES) // GROUP):
                file.write(groups[group % TEMPLATES].replace(b"@", b"%04d" % (group + 1)))


def bare_loop(folder: Path) -> tuple[int, float]:
    started, lines = time.process_time(), 0
    for name in HEADERS:
        with gzip.open(folder / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
            for _line in file:
                lines += 1
    return lines, time.process_time() - started


def command(folder: Path) -> tuple[float, float]:
    """The command's CPU seconds and its peak memory in MiB."""
    with tempfile.TemporaryDirectory() as home:
        movierec = [sys.executable, "-m", "movierec"]
        environment = {**os.environ, "MOVIEREC_HOME": home}
        subprocess.run([*movierec, "migrate", "-v0"], env=environment, check=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*movierec, "import_catalogue", folder], env=environment, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, after.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not folder.exists():
        folder.mkdir(parents=True)
        generate(folder)
    lines, bare = bare_loop(folder)
    print(f"A bare loop over {lines:,} lines: {bare:.1f} s", flush=True)
    seconds, memory = command(folder)
    print(f"import_catalogue: {seconds:.1f} s ({seconds / bare:.2f}x), {memory:.0f} MiB")


if __name__ == "__main__":
    main()
