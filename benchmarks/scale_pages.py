"""Each page and endpoint on bigger sites, against its time on the first, over HTTP.

python -m benchmarks.scale_pages SMALL_FOLDER BIGGER_FOLDER…
"""

import itertools
import statistics
from collections.abc import Callable

from benchmarks.scale_sites import Browser, cast, load_and_train, parser, sites
from tests.processes.sites import Site

ROUNDS = 21
TARGET = 1.5

Timing = Callable[[], tuple[int, float]]


def timings(site: Site) -> dict[str, Timing]:
    """What to time on this site, by a name that is the same on every site."""
    viewer = cast(site, "viewer()")
    site.env["MOVIEREC_WEB_WORKERS"] = "1"
    site.serve(command="web")
    browser = Browser(site, **viewer["keys"])
    stars = itertools.cycle([4, 5])

    def get(paths: list[str]) -> Timing:
        in_turn = itertools.cycle(paths)
        return lambda: browser.ask("GET", next(in_turn))

    def rate() -> tuple[int, float]:
        return browser.ask("PUT", f"{viewer['film']}rating/", {"rating": next(stars)})

    def after_rating(path: str) -> Timing:
        return lambda: rate() and browser.ask("GET", path)

    return {
        **{name: get(paths) for name, paths in viewer["paths"].items()},
        "PUT a rating": rate,
        "POST a comment": lambda: browser.ask(
            "POST", f"{viewer['film']}comments/", {"text": "Yes"}
        ),
        "/api/v1/recommendations/ after a rating": after_rating("/api/v1/recommendations/"),
        "/ after a rating": after_rating("/"),
    }


def main() -> None:
    with sites(parser(__doc__).parse_args()) as found:
        for folder, site in found.items():
            load_and_train(site, folder)
        by_site = [timings(site) for site in found.values()]
        rows, left_out = [], []
        for name in by_site[0]:
            # The first request fills caches. After it, the sites take turns.
            if not (statuses := {each[name]()[0] for each in by_site}) <= {200, 201}:
                if statuses != {405}:
                    left_out.append(f"{name} {sorted(statuses)}")
                continue
            rounds = [[each[name]()[1] for each in by_site] for _ in range(ROUNDS)]
            medians = [1000 * statistics.median(times) for times in zip(*rounds, strict=True)]
            rows.append((medians[-1] / medians[0], medians, name))

    print("ratio", *(f"{folder.name:>9}" for folder in found), "(median ms)")
    for ratio, medians, name in sorted(rows, reverse=True):
        print(f"{ratio:5.2f}", *(f"{median:9.1f}" for median in medians), name)
    print(f"{sum(row[0] <= TARGET for row in rows)} of {len(rows)} are within {TARGET}x")
    print("Not timed, for their status:", *left_out, sep="\n  ")


if __name__ == "__main__":
    main()
