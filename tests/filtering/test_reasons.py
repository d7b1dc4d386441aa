from typing import get_args

import pytest
from django.contrib.auth.models import AnonymousUser

from filtering.engine.core.model import ReasonKind
from filtering.models import StoredList
from filtering.queries import MODELS, recommend
from filtering.services import train_now
from filtering.serving.reasons import SENTENCES, Citation, name_reasons
from movierec.movies.models import Feature
from movierec.movies.services import set_listed
from movierec.ratings.services import rate
from tests.factories import make_movie


def test_every_kind_of_reason_has_a_sentence():
    assert set(get_args(ReasonKind)) - set(SENTENCES) == {"feature"}


def test_citations_are_put_into_words(db):
    liked = make_movie("100% %(link)s", directors=["Ann %(name)s"])
    pick, gone = make_movie("Pick"), make_movie("Gone")
    set_listed(movie_ids=[gone.pk], listed=False)
    director = Feature.objects.get(kind="director").pk
    citations = [
        Citation("film", liked.pk, director),
        Citation("watched", gone.pk),
        Citation("feature", director),
        Citation("watchlist"),
    ]
    assert [
        (reason.text, reason.url)
        for reason in name_reasons(AnonymousUser(), {pick: citations})[pick]
    ] == [
        (
            "Because you liked 100% %(link)s. Both are directed by Ann %(name)s.",
            f"/films/{liked.pk}/",
        ),
        ("You like films by Ann %(name)s.", f"/features/{director}/"),
        ("It’s on your watchlist.", ""),
    ]


@pytest.mark.parametrize("model", [name for name in MODELS if "boost" not in name])
def test_every_pick_has_a_reason_and_only_liked_films_are_cited(site, alice, model):
    for film, stars in zip(site.horror, [5, 3, 3, 1], strict=False):
        rate(user=alice, movie=film, stars=stars)
    train_now(model_name=model, may_tune=False)
    items = recommend(alice, limit=100).items
    assert all(item.reasons for item in items)
    cited = {reason.id for item in items for reason in item.reasons if reason.kind == "film"}
    assert cited <= {site.horror[0].pk}


def test_a_pages_reasons_are_spread_alike_if_home_showed_some_first(trained_site, alice):
    for film in trained_site.horror[:4]:
        rate(user=alice, movie=film, stars=5)
    at_once = [item.reasons for item in recommend(alice).items]
    StoredList.objects.all().delete()
    recommend(alice, limit=4)
    assert [item.reasons for item in recommend(alice).items] == at_once
