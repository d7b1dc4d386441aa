from hypothesis import given
from hypothesis import strategies as st

from filtering.engine.core.data import ABSENT, Index

IDS = st.integers(-6, 6) | st.integers(-(2**62), 2**62)


@given(st.sets(st.integers(-4, 4)) | st.sets(IDS), st.lists(IDS, max_size=40))
def test_an_index_finds_what_a_dictionary_does(ids, wanted):
    places = {pk: place for place, pk in enumerate(sorted(ids))}
    found = Index(sorted(ids)).positions(wanted)
    assert found.tolist() == [places.get(pk, ABSENT) for pk in wanted]
