"""The Vietnamese catalogue is whole and current, and no page falls back on English."""

import datetime
import gettext
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from babel import Locale
from django.contrib.humanize.templatetags.humanize import intcomma
from django.urls import reverse
from django.utils import translation
from django.utils.formats import date_format

from filtering.engine.registry import MODELS
from movierec.cinemas.models import Screening
from movierec.clubs.models import Club
from movierec.comments.models import Comment
from movierec.core.jobs.broker import QUEUES
from movierec.imports.models import ImportRow
from movierec.lists.models import ListEntry, NamedList
from movierec.movies.models import Feature, Movie
from movierec.social.friends.models import SentFilm
from tests.tour import furnish, is_page, page_urls

ROOT = Path(__file__).parent.parent
PO = Path("movierec/locale/vi/LC_MESSAGES/django.po")
MO = PO.with_suffix(".mo")
VIETNAMESE = {"Accept-Language": "vi"}
MORE = ["/search/?q=1", "/admin/", "/admin/movies/movie/add/"]
SLOT = re.compile(r"%(?:\(\w+\))?[sd]|%%|\{\w*\}|<[^>]+>")


def catalogue(path):
    """English to Vietnamese. A compiled file leaves out what is fuzzy or untranslated."""
    with path.open("rb") as file:
        entries = gettext.GNUTranslations(file)._catalog
    return {key[0] if isinstance(key, tuple) else key: text for key, text in entries.items() if key}


def words(texts):
    return {word for text in texts for word in re.findall(r"\w{3,}", SLOT.sub(" ", text).lower())}


class Wording(HTMLParser):
    """What a page says, to the eye and to a screen reader."""

    SPOKEN = {"alt", "aria-label", "aria-valuetext", "data-confirm", "placeholder", "title"}

    def __init__(self, html):
        super().__init__()
        self.texts = set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.texts.update(text for name, text in attrs if text and name in self.SPOKEN)

    def handle_data(self, data):
        self.texts.add(" ".join(data.split()))


@pytest.mark.skipif(
    not shutil.which("xgettext") and "CI" not in os.environ, reason="GNU gettext is not installed"
)
def test_make_messages_has_nothing_to_add(tmp_path):
    for folder in ["filtering", "movierec", "templates"]:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.mo"))
    shutil.copy(ROOT / "Makefile", tmp_path)

    subprocess.run(
        ["make", "--old-file=.venv/dev", f"BIN={Path(sys.executable).parent}", "messages"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "PYTHONPATH": str(tmp_path)},
        check=True,
    )

    for gap in ["--untranslated", "--only-fuzzy"]:
        entries = subprocess.check_output(["msgattrib", gap, tmp_path / PO], encoding="utf-8")
        assert not entries, f"Run `make messages`, translate these, and run it again:\n{entries}"
    assert catalogue(ROOT / MO) == catalogue(tmp_path / MO), "Run `make messages`."


def test_placeholders_and_tags_are_kept():
    # Vietnamese has one form for any number, and it follows the English plural.
    po = (ROOT / PO).read_text(encoding="utf-8")
    pairs = re.findall(r'^msgid (".+")\nmsgid_plural (".+")$', po, re.MULTILINE)
    plurals = {json.loads(one): json.loads(many) for one, many in pairs}
    for english, vietnamese in catalogue(ROOT / MO).items():
        english = plurals.get(english, english)
        assert set(SLOT.findall(english)) == set(SLOT.findall(vietnamese)), english


def test_no_page_has_english_left(pages_as, trained_site, admin, alice):
    urls = [*page_urls(furnish(admin, alice, trained_site.films)).values(), *MORE]
    entries = catalogue(ROOT / MO)
    english = words(entries) - words(entries.values())
    content = [
        *Movie.objects.values_list("title", flat=True),
        *Feature.objects.exclude(kind__in=["genre", "decade"]).values_list("name", flat=True),
        *Comment.objects.values_list("text", flat=True),
        *Club.objects.values_list("name", flat=True),
        *ImportRow.objects.exclude(title="").values_list("title", flat=True),
        *(
            text
            for row in NamedList.objects.values_list("name", "description")
            for text in row
            if text
        ),
        *ListEntry.objects.exclude(note="").values_list("note", flat=True),
        *SentFilm.objects.values_list("text", flat=True),
        *Screening.objects.values_list("title", flat=True),
        *Locale("vi").territories.values(),
        "The Rex",
        *MODELS,
        *(f"{queue} 0" for queue in QUEUES),
        admin.username,
        "English",
        "films.csv",
        "ml-latest-small",
    ]
    untranslatable = re.compile("|".join(map(re.escape, sorted(content, key=len, reverse=True))))

    left, pages = {}, 0
    for client in [pages_as(admin), pages_as(None)]:
        for url in urls:
            response = client.get(url, headers=VIETNAMESE)
            if is_page(response):
                pages += 1
                for text in Wording(response.text).texts:
                    ours = untranslatable.sub(" ", re.sub(r"\S*/hooks/\S*", " ", text))
                    if words([ours]) & english or re.search(r"\d0s\b", ours):
                        left.setdefault(text, url)
    assert not left, "\n".join(f"{url}: {text}" for text, url in left.items())
    assert pages > 50


def test_languages_take_turns_in_one_process(pages_as, trained_site, alice):
    client, url = pages_as(alice), reverse("for_you")
    first, vietnamese, again = (
        Wording(client.get(url, headers=headers).text).texts for headers in [{}, VIETNAMESE, {}]
    )
    assert first == again
    assert {"Watchlist", "Home"} <= first - vietnamese
    assert {"Muốn xem", "Trang chủ"} <= vietnamese - first
    assert {"English", "Tiếng Việt"} <= first & vietnamese


def test_dates_and_numbers_are_written_the_vietnamese_way():
    day = datetime.date(2024, 3, 9)
    with translation.override("vi"):
        assert date_format(day) == "09/03/2024"
        assert date_format(day, "YEAR_MONTH_FORMAT") == "Tháng 3 năm 2024"
        assert date_format(day, "MONTH_DAY_FORMAT") == "9 tháng 3"
        assert intcomma(1234567.5) == "1.234.567,5"


def test_the_libraries_refuse_in_vietnamese(pages_as, api_as):
    form = {"username": "linh", "password1": "x7!", "password2": "x7!"}
    page = pages_as(None).post(reverse("account_signup"), form, headers=VIETNAMESE)
    assert "Mật khẩu quá ngắn. Cần ít nhất 8 ký tự." in page.text

    answer = api_as(None).get("/api/v1/me/", headers=VIETNAMESE)
    assert answer.json()["detail"] == "Thiếu thông tin xác thực."
