import pytest
from django.db import DatabaseError
from django.db.models import F

from movierec.core.sql import CompiledQuery
from movierec.movies.models import Movie

pytestmark = pytest.mark.django_db


@pytest.fixture
def films():
    titles = ["100%", "It's", "Hidden"]
    return [Movie.objects.create(title=title, listed=title != "Hidden") for title in titles]


def test_a_compiled_query_gives_what_the_orm_does(films):
    query = Movie.objects.listed().values_list("pk", "title")
    compiled = CompiledQuery(query)
    assert sorted(compiled.rows()) == sorted(query)
    for titles in [[], ["100%"], ["It's", "Hidden"], ["Hidden"]]:
        expected = query.filter(title__in=titles)
        assert sorted(compiled.rows(title=titles)) == sorted(expected)
        assert compiled.exists(title=titles) == expected.exists()
    assert not compiled.exists(pk=[films[0].pk], title=["It's"])


def test_its_instances_are_read_afresh(films):
    compiled = CompiledQuery(Movie.objects.listed().annotate(name=F("title")))
    assert compiled.instances(name=["Hidden"]) == []
    Movie.objects.update(listed=True, genres=["Drama"])
    (found,) = compiled.instances(name=["Hidden"])
    assert (found, found.genres, found.added_at) == (films[2], ["Drama"], films[2].added_at)


def test_a_column_that_is_not_selected_is_an_error(films):
    with pytest.raises(DatabaseError):
        CompiledQuery(Movie.objects.values_list("pk")).rows(title=["100%"])
