import pytest

from movierec.ratings.services import rate


def films(response):
    return [item.movie for item in response.context["picks"].items]


@pytest.fixture
def client(pages_as, alice, trained_site):
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    return pages_as(alice)


def test_the_list_is_personal_and_says_why(client, trained_site):
    response = client.get("/for-you/")
    assert set(films(response)[:3]) <= set(trained_site.horror[3:])
    assert "Because you liked <a" in response.text
    assert "Popular and well liked" not in response.text


def test_without_ratings_the_list_is_labelled_as_popular(pages_as, bob, trained_site):
    for user in [bob, None]:
        response = pages_as(user).get("/for-you/")
        assert films(response)
        assert "Popular and well liked" in response.text


def test_filters_are_read_from_the_url_and_shown_again(client, trained_site):
    response = client.get("/for-you/?genre=Western&year_from=1990&year_to=&adventure=0.5")
    assert set(films(response)) == set(trained_site.western[10:])
    assert 'name="genre" value="Western" checked' in response.text
    assert 'value="0.5" aria-label="From familiar' in response.text


def test_a_bad_filter_is_owned_up_to(client):
    assert "made no sense" in client.get("/for-you/?adventure=7").text


def test_a_page_past_the_end_shows_the_last(client):
    last = films(client.get("/for-you/?page=2"))
    assert last
    assert films(client.get("/for-you/?page=5")) == last
