import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import QueryDict

from filtering.models import StoredList
from filtering.queries import Filters, FiltersSerializer, Reason, predict, recommend, similar_movies
from filtering.services import train_now
from filtering.serving import ranking
from movierec.movies.models import Feature
from movierec.ratings.models import MarkKind, Viewing
from movierec.ratings.services import clear_rating, rate, set_mark, set_muted
from tests.factories import make_movie


def shown(user, **filters):
    return [item.movie for item in recommend(user, Filters(**filters), limit=100).items]


@pytest.fixture
def fan(trained_site, alice):
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    return alice


def test_a_rating_changes_the_list_without_training_or_a_worker(trained_site, alice):
    rate(user=alice, movie=trained_site.horror[0], stars=5)
    assert shown(alice)[0] in trained_site.horror
    clear_rating(user=alice, movie=trained_site.horror[0])
    rate(user=alice, movie=trained_site.western[0], stars=5)
    assert shown(alice)[0] in trained_site.western


def test_a_worker_refreshes_the_list_after_a_rating(trained_site, alice, work):
    rate(user=alice, movie=trained_site.comedy[0], stars=5)
    work()
    stored = StoredList.objects.get(user=alice)
    assert stored.taste_version == alice.taste_version
    assert len(stored.details) == 20
    assert stored.movie_ids == [film.pk for film in shown(alice)]


def test_rated_seen_watched_and_hidden_films_never_come_back(trained_site, fan):
    seen, hidden, watched = shown(fan)[:3]
    Viewing.objects.create(user=fan, movie=watched, date="2020-01-01")
    set_mark(user=fan, movie=seen, kind=MarkKind.SEEN, on=True)
    set_mark(user=fan, movie=hidden, kind=MarkKind.HIDDEN, on=True)
    gone = {seen, hidden, watched, *trained_site.horror[:3]}
    assert set(shown(fan)) == set(shown(fan, adventure=1)) == set(trained_site.films) - gone
    set_mark(user=fan, movie=hidden, kind=MarkKind.HIDDEN, on=False)
    assert shown(fan)[0] == hidden


def test_recommendations_carry_stars_and_reasons_from_the_members_own_films(trained_site, fan):
    first = recommend(fan).items[0]
    assert first.estimate.stars > 3.5
    cited = {reason.id for reason in first.reasons if reason.kind == "film"}
    assert cited and cited <= {film.pk for film in trained_site.horror[:3]}
    assert recommend(fan).items[0] == first


def test_an_empty_site_works(alice):
    assert recommend(alice)[:3] == ([], 0, False)
    assert train_now().role == "live"
    assert recommend(alice)[:3] == ([], 0, False)


def test_a_three_film_site_works(alice, bob):
    films = [make_movie(f"Film {n}") for n in range(3)]
    rate(user=alice, movie=films[0], stars=4)
    rate(user=bob, movie=films[0], stars=5)
    rate(user=bob, movie=films[1], stars=5)
    assert train_now().role == "live"
    assert shown(alice) == films[1:]


def test_filters_rank_the_whole_catalogue(trained_site, fan, monkeypatch):
    monkeypatch.setattr(ranking, "LIST_LENGTH", 4)
    monkeypatch.setattr(ranking, "MANY_SPARE", 2)
    assert set(shown(fan)) <= set(trained_site.horror)
    assert set(shown(fan, genres=("western",), year_to=1982)) == set(trained_site.western[:3])
    assert shown(fan, genres=("Comedy",), runtime_max=80) == [trained_site.comedy[0]]
    assert shown(fan, genres=("No such genre",)) == []


def test_excluding_a_genre_drops_every_film_that_carries_it(site, alice):
    both = make_movie("Scary Movie", genres=["Comedy", "Horror"])
    train_now(may_tune=False)
    assert both not in shown(alice, without_genres=("Horror",))
    rate(user=alice, movie=site.comedy[0], stars=5)
    assert both in shown(alice)
    assert set(shown(alice, without_genres=("Horror",))) == {*site.comedy[1:], *site.western}


def test_the_watchlist_filter(trained_site, fan):
    assert shown(fan, watchlist_only=True) == []
    wanted = [trained_site.horror[5], trained_site.western[0]]
    for film in wanted:
        set_mark(user=fan, movie=film, kind=MarkKind.WATCHLIST, on=True)
    assert shown(fan, watchlist_only=True) == wanted
    assert shown(fan, watchlist_only=True, genres=("Western",)) == wanted[1:]


def test_a_film_added_after_training_is_judged_by_its_features(fan):
    horror = make_movie("New Horror", 1985, genres=["Horror"], directors=["Horror Director 0"])
    western = make_movie("New Western", 1985, genres=["Western"])
    ranked = shown(fan, year_from=1985, year_to=1985)
    assert ranked.index(horror) < ranked.index(western)
    assert predict(fan, [horror.pk]).keys() == {horror.pk}
    rate(user=fan, movie=horror, stars=4)
    assert horror not in shown(fan)


def test_unlisted_and_deleted_films_are_not_shown(trained_site, fan):
    private = make_movie("Home Video", genres=["Horror"], listed=False)
    train_now(may_tune=False)
    first, *rest = shown(fan)
    assert private not in [first, *rest]
    first.delete()
    assert shown(fan) == rest


def test_a_switched_off_feature_is_never_a_reason(fan):
    for feature in Feature.objects.filter(name__startswith="Horror"):
        set_muted(user=fan, feature=feature, muted=True)
    train_now(may_tune=False)
    reasons = [reason for item in recommend(fan).items for reason in item.reasons]
    assert reasons
    assert not [r for r in reasons if r.kind != "film" and r.name.startswith("Horror")]


def test_a_reason_tells_a_remake_from_its_original(alice, bob):
    original, remake = (make_movie("Dune", year) for year in (1984, 2021))
    for user, film in [(alice, original), (bob, original), (bob, remake)]:
        rate(user=user, movie=film, stars=5)
    train_now(model_name="graph")
    assert [reason.name for reason in recommend(alice).items[0].reasons] == ["Dune (1984)"]


def test_a_plot_word_is_never_a_reason(alice):
    first, second = (make_movie(title, None, plot="A haunted lighthouse.") for title in "AB")
    rate(user=alice, movie=first, stars=5)
    train_now(model_name="graph-content")
    assert [(item.movie, item.reasons) for item in recommend(alice).items] == [
        (second, [Reason("unexplored")])
    ]


@pytest.mark.parametrize("trained", [False, True])
def test_similar_films(site, trained):
    if trained:
        train_now(may_tune=False)
    similar = similar_movies(site.horror[0], 5, AnonymousUser())
    assert len(similar) == 5
    assert set(similar) <= set(site.horror[1:])


def test_filters_are_read_from_a_url():
    form = FiltersSerializer(data=QueryDict("genre=Horror&genre=&year_from=&year_to=1999"))
    assert form.is_valid()
    assert form.validated_data == Filters(genres=("Horror",), year_to=1999)
    for query in ["adventure=nan", "adventure=2", "year_to=x", "genre=%00"]:
        assert not FiltersSerializer(data=QueryDict(query)).is_valid()
