"""The whole `movierec train` command against an irspack script, and one member's refresh.

    python benchmarks/train_command.py MOVIELENS_FOLDER

Every rater is a member. It uses a throwaway SQLite site; the two programs take turns.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django

ROUNDS = 5
MEMBERS_REFRESHED = 200


def timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
    return time.perf_counter() - started


def write_ratings(path: Path) -> None:
    from movierec.ratings.models import Rating

    rows = Rating.objects.values_list("user_id", "movie_id", "half_stars", "time")
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["userId", "movieId", "rating", "timestamp"])
        writer.writerows((user, movie, half / 2, when) for user, movie, half, when in rows)


def refresh_seconds() -> list[float]:
    """The worker's task after a rating, for members spread over the site."""
    from django.db.models import F

    from filtering.tasks import refresh_member
    from movierec.users.models import User

    members = list(User.objects.values_list("pk", flat=True))
    User.objects.update(taste_version=F("taste_version") + 1)
    seconds = []
    for member in members[:: max(1, len(members) // MEMBERS_REFRESHED)]:
        started = time.perf_counter()
        refresh_member(member)
        seconds.append(time.perf_counter() - started)
    return seconds


def main(folder: Path, home: Path) -> None:
    os.environ.update(
        MOVIEREC_HOME=str(home),
        DATABASE_URL="",
        REDIS_URL="",
        MOVIEREC_STORE="",
        DJANGO_SETTINGS_MODULE="movierec.settings",
    )
    imported = timed("-m", "movierec", "import_dataset", folder, "--as-members")
    first = timed("-m", "movierec", "train")
    django.setup()
    from filtering.models import TrainingRun

    write_ratings(home / "ratings.csv")
    script = [Path(__file__).with_name("irspack_script.py"), home / "ratings.csv", home / "out.csv"]
    rounds = [(timed("-m", "movierec", "train"), timed(*script)) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    refresh = statistics.median(refresh_seconds())

    tuning = TrainingRun.objects.earliest("pk").stage_seconds["Tuning"]
    print(f"import_dataset   {imported:6.2f} s")
    print(f"first train      {first:6.2f} s, of which tuning {tuning:.2f} s")
    print(f"train            {ours:6.2f} s  {TrainingRun.objects.latest('pk').stage_seconds}")
    print(
        f"irspack script   {theirs:6.2f} s  {theirs / ours:.2f}x train, {theirs / first:.2f}x first"
    )
    print(f"refresh a member {refresh * 1000:6.1f} ms {refresh / ours:.2%} of train")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().folder, Path(scratch))
