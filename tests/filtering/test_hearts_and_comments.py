from filtering import queries, services
from filtering.models import StoredList
from movierec.comments.services import write_comment
from movierec.opinions.models import CommentOpinion, Tone
from movierec.ratings.models import MarkKind
from movierec.ratings.services import changing_taste, rate, set_mark


def comment(user, film, score):
    written = write_comment(user=user, movie=film, text="An opinion.")
    tone = Tone.POSITIVE if score > 0 else Tone.NEGATIVE
    with changing_taste(user):
        CommentOpinion.objects.create(comment=written, tone=tone, score=score)


def cited(items):
    return {(r.kind, r.id) for item in items for r in item.reasons if r.url.startswith("/films/")}


def test_a_heart_alone_makes_a_personal_list(trained_site, alice):
    film = trained_site.western[0]
    set_mark(user=alice, movie=film, kind=MarkKind.LIKED, on=True)
    picks = queries.recommend(alice, limit=100)
    assert picks.personal and film not in [item.movie for item in picks.items]
    assert all(item.movie in trained_site.western for item in picks.items[:3])
    assert cited(picks.items) == {("film", film.pk)}


def test_a_hearted_film_may_be_cited_whatever_its_stars(trained_site, alice):
    film = trained_site.western[0]
    rate(user=alice, movie=film, stars=3)
    assert not cited(queries.recommend(alice).items)
    set_mark(user=alice, movie=film, kind=MarkKind.LIKED, on=True)
    assert cited(queries.recommend(alice).items) == {("film", film.pk)}


def test_a_clear_opinion_counts_in_its_authors_list(trained_site, alice):
    praised, criticised = trained_site.comedy[0], trained_site.horror[0]
    comment(alice, praised, 5)
    comment(alice, criticised, -5)
    items = queries.recommend(alice, limit=100).items
    assert not {praised, criticised} & {item.movie for item in items}
    assert all(item.movie in trained_site.comedy for item in items[:3])
    assert cited(items) == {("praised", praised.pk)}
    texts = [reason.text for item in items for reason in item.reasons]
    assert any(text.startswith("Because you praised Comedy 0 in a comment.") for text in texts)
    assert not alice.ratings.exists()


def test_no_model_trains_on_it_but_lists_made_in_bulk_use_it(site, alice):
    rate(user=alice, movie=site.horror[0], stars=3)
    comment(alice, site.comedy[0], 5)
    assert queries.training_data().histories.implicit is None
    services.train_now(may_tune=False)
    in_bulk = StoredList.objects.get(user=alice).movie_ids
    StoredList.objects.all().delete()
    assert [item.movie.pk for item in queries.recommend(alice, limit=100).items] == in_bulk
