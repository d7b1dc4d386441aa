import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.movies.facts import Facts
from movierec.movies.genres import genre_name, genres_within
from movierec.movies.titles import parse_title, title_key


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("Matrix, The (1999)", ("The Matrix", 1999, ())),
        ("Seven (a.k.a. Se7en) (1995) ", ("Seven", 1995, ("Se7en",))),
        ("Leopard, The (Gattopardo, Il) (1963)", ("The Leopard", 1963, ("Il Gattopardo",))),
        ("Adventure, The (Avventura, L')(1960)", ("The Adventure", 1960, ("L'Avventura",))),
        ("Boot, Das (Boat, The) (1981)", ("Das Boot", 1981, ("The Boat",))),
        ("Godfather, The: Part II (1974)", ("The Godfather: Part II", 1974, ())),
        ("Good, the Bad and the Ugly, The (1966)", ("The Good, the Bad and the Ugly", 1966, ())),
        ("(500) Days of Summer (2009)", ("(500) Days of Summer", 2009, ())),
        ("Frontière(s) (2007)", ("Frontière(s)", 2007, ())),
        ("Paris, Texas (1984)", ("Paris, Texas", 1984, ())),
        ("Die, Mommie, Die (2003)", ("Die, Mommie, Die", 2003, ())),
        ("Cosmos (1980-1981)", ("Cosmos", 1980, ())),
        ("Land Before Time III (1995) (V)", ("Land Before Time III", 1995, ())),
        ("1984", ("1984", None, ())),
    ],
)
def test_titles_read_naturally(text, parsed):
    assert parse_title(text) == parsed


@pytest.mark.parametrize(
    "spellings",
    [
        ["The Prestige", "Prestige, The", "prestige"],
        ["WALL·E", "Wall-E", "walle"],
        ["Amélie", "Ame\u0301lie", "AMELIE"],
        ["Bill & Ted's", "Bill and Ted’s"],
        ["Rocky II", "Rocky 2"],
        ["A.I.", "AI"],
    ],
)
def test_spellings_of_a_title_share_a_key(spellings):
    assert len(set(map(title_key, spellings))) == 1


def test_different_titles_keep_different_keys():
    titles = ["Die Hard", "Hard", "Alien", "Aliens", "The", "A", "$", "*"]
    assert len(set(map(title_key, titles))) == len(titles)


def test_genres_have_one_spelling():
    given_names = ["Children's", "science fiction", "(no genres listed)", "giallo"]
    assert list(map(genre_name, given_names)) == ["Children", "Sci-Fi", "", "Giallo"]
    assert genres_within("romantic comedy film") == ["Comedy", "Romance"]


@given(st.text(), st.lists(st.text(), max_size=3), st.integers())
def test_cleaning_twice_changes_nothing(title, names, number):
    features = {"genre": names, "keyword": names}
    facts = Facts(title, number, names, number, title, number, features=features).cleaned()
    assert facts.cleaned() == facts
