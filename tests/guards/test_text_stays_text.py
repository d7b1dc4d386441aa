from django.db.models import F, TextField, Value
from django.db.models.functions import Concat
from django.utils.html import escape

from movierec.clubs.models import Club
from movierec.comments.models import Comment
from movierec.imports.models import Import, ImportRow
from movierec.movies.models import Feature, Movie
from movierec.social.friends.models import SentFilm
from movierec.users.models import Invitation, User
from tests.tour import furnish, page_urls

MARKUP = '"><x-tag>'
TEXTS = {
    Club: ["name"],
    Comment: ["text"],
    Feature: ["name"],
    Import: ["name"],
    ImportRow: ["title", "file", "detail"],
    Invitation: ["note"],
    SentFilm: ["text"],
    Movie: ["title", "plot"],
}


def test_no_page_lets_anyones_text_become_markup(pages_as, trained_site, admin, alice):
    urls = page_urls(furnish(admin, alice, trained_site.films)).values()
    for model, names in TEXTS.items():
        model.objects.update(
            **{name: Concat(F(name), Value(MARKUP), output_field=TextField()) for name in names}
        )
    Movie.objects.update(genres=[MARKUP])
    User.objects.update(taste_version=F("taste_version") + 1)  # so that reasons are named afresh

    client, showing = pages_as(admin), 0
    for url in urls:
        for query in [{}, {"q": MARKUP, "genre": MARKUP}, {"q": "horror"}]:
            response = client.get(url, query)
            if "html" in response.get("Content-Type", ""):
                assert "<x-tag>" not in response.text, url
                showing += escape(MARKUP) in response.text
    assert showing > 50
