"""Every format that a member's history can come in. To add one, add it to `FORMATS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from movierec.core.files.tables import column_name
from movierec.imports.formats import netflix, scales, title_types, values
from movierec.imports.formats.archive import read_archive
from movierec.imports.formats.columns import STATUSES
from movierec.imports.formats.entries import Answers, ImportData, ImportEntry
from movierec.imports.formats.limits import RowBudget
from movierec.imports.formats.sheets import Cells, Sheet
from movierec.imports.formats.simkl import read_simkl
from movierec.imports.formats.trakt import read_trakt
from movierec.ratings.models import MarkKind

LIST_COLUMNS = {"position": "position", "note": "description"}


@dataclass(frozen=True)
class Format:
    label: str | Promise
    where: str | Promise = ""  # How a member gets the file.
    layouts: Sequence[type[Sheet]] = ()
    # It takes a JSON document and its file's name, and raises Unrecognised for another format's.
    read_json: Callable[[Any, str, Answers, RowBudget], ImportData] | None = None
    # It names only films that a public service lists. A sheet may name a wedding video.
    public: bool = False
    synced: bool = False  # The site fetches it, and nobody uploads it.


class Letterboxd(Sheet):
    signature = "letterboxduri"
    fixed_scale = 5
    html_reviews = lists_seen_films = True

    @property
    def is_diary(self) -> bool:
        return "watched" in self.columns


class LetterboxdList(Sheet):
    signature = "position name year url description"
    special = LIST_COLUMNS | {"uri": "url"}
    html_reviews = True

    @property
    def is_named_list(self) -> bool:
        return True


class Imdb(Sheet):
    signature = "const"
    special = LIST_COLUMNS | {"listed": "created"}
    ignored = (
        "position modified created imdbrating runtimemins genres numvotes directors"
        " releasedate releasedatemonthdayyear"
    )
    fixed_scale = 10

    @cached_property
    def is_list(self) -> bool:
        if "position" in self.header:  # In the 2017 layout, ratings have the columns of a list.
            return not (self.mostly_rated and "yourated" in self.header)
        return super().is_list

    def dates(self, entry: ImportEntry, cells: Cells) -> tuple[date | None, date | None]:
        listed = self.is_list and "listed" in cells
        return super().dates(entry, {"date": cells["listed"]} if listed else cells)


class MovieLens(Sheet):
    signature = "movieid imdbid tmdbid title"
    ignored = "movieid averagerating"
    fixed_scale = 5


class Criticker(Sheet):
    signature = "score filmname daterated"
    html_reviews = zero_is_a_rating = True

    def evident_scale(self, ratings: list[scales.RawRating]) -> int | None:
        return scales.criticker_scale(ratings)


class MovaryRatings(Sheet):
    signature = "title year tmdbid imdbid userrating"
    special = {"rating": "userrating"}
    fixed_scale = 10


class MovaryHistory(Sheet):
    signature = "title year tmdbid imdbid watchedat comment"
    lists_seen_films = True


class Tmdb(Sheet):
    signature = "tmdbid type name releasedate yourrating"
    ignored = "seasonnumber episodenumber rating"
    fixed_scale = 10

    @cached_property
    def is_list(self) -> bool:
        """Its ratings and its watchlist have the same columns."""
        return not self.mostly_rated or values.meaning_in_name(self.name) == MarkKind.WATCHLIST


class Simkl(Sheet):
    signature = "simklid title type"
    special = {"status": "watchlist", "review": "memo"}
    ignored = "simklid lastepwatched tvdb tvdbid malid"
    fixed_scale = 10


class Yamtrack(Sheet):
    signature = "mediaid source mediatype"
    special = {"tmdb": "mediaid", "id_source": "source", "watched": "enddate"}
    ignored = "image seasonnumber episodenumber progress startdate createdat progressedat"
    fixed_scale = 10


class OwnExport(Sheet):
    signature = "imdbid tmdbid title year rating watcheddate"
    fixed_scale = 5
    html_reviews = lists_seen_films = exact_titles = True

    def read_activity(self, entry: ImportEntry, cells: Cells) -> None:
        super().read_activity(entry, cells)
        if entry.activity.viewings:
            entry.viewing_may_be_rating_day = "rewatch" not in self.columns
            # It must not add a mark that the member didn't have when it was written.
            entry.watched = False
            entry.activity.marks.clear()


class MembersSheet(Sheet):
    def __post_init__(self) -> None:
        """Its "Type" and "Status" count only if their values fit."""
        fits = {
            "type": self.columns.get("type") != "type"
            or title_types.is_type_column(self.column("type")),
            "status": any(column_name(cell) in STATUSES for cell in self.column("status")),
        }
        for column in [column for column in self.columns if not fits.get(column, True)]:
            del self.columns[column]
            for _line, cells in self.rows:
                cells.pop(column, None)


AS_CSV = _("Export your ratings as CSV.")

# By the name that the database and the API have. The first layout that fits a table reads it.
FORMATS = {
    "letterboxd": Format(
        "Letterboxd",
        _("Export your data from the settings. Upload the whole zip, or any one file from it."),
        [Letterboxd, LetterboxdList],
        public=True,
    ),
    "imdb": Format(
        "IMDb",
        _("Export from the page of your ratings or your watchlist, in any language."),
        [Imdb],
        public=True,
    ),
    "trakt": Format(
        "Trakt",
        _("Export your data from the settings. Films come in; shows are left out."),
        read_json=read_trakt,
        public=True,
    ),
    "movielens": Format("MovieLens", AS_CSV, [MovieLens], public=True),
    "criticker": Format("Criticker", AS_CSV, [Criticker], public=True),
    "tmdb": Format("TMDB", AS_CSV, [Tmdb], public=True),
    "simkl": Format(
        "Simkl", _("Download the free backup, or the CSV."), [Simkl], read_simkl, public=True
    ),
    "movary": Format("Movary", AS_CSV, [MovaryRatings, MovaryHistory], public=True),
    "yamtrack": Format("Yamtrack", AS_CSV, [Yamtrack]),
    "movierec": Format("movierec", _("Download the full archive."), [OwnExport], read_archive),
    "netflix": Format(
        "Netflix",
        _("Open your profile’s viewing activity, and choose “Download all”."),
        [netflix.ViewingActivity, netflix.ViewingHistory],
    ),
    "sheet": Format(
        _("Spreadsheet"),
        _(
            "Name the columns Title, Year and Rating, and save it as CSV or .xlsx. A plain list of"
            " IMDb ids works too."
        ),
        [MembersSheet],
    ),
    "feed": Format(
        _("Letterboxd feed"), _("Save letterboxd.com/NAME/rss/ as a file."), public=True
    ),
    "diary_feed": Format("Letterboxd", public=True, synced=True),
    "jellyfin": Format("Jellyfin", synced=True),
    "emby": Format("Emby", synced=True),
    "plex": Format("Plex", synced=True),
}
SYNCED = [name for name, each in FORMATS.items() if each.synced]
SERVERS = ["jellyfin", "emby", "plex"]
UPLOADED = [each for each in FORMATS.values() if not each.synced]
