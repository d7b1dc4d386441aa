"""Namesakes, catalogue loads, bulk merges and archives, in random order: no rating is lost."""

from itertools import count

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from movierec.catalogue.curation import listing
from movierec.catalogue.curation.joining import join_films
from movierec.catalogue.curation.merging import WouldDropRatings, merge_by_admin
from movierec.imports.corrections import settle_row
from movierec.imports.exporting import archive
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.ratings.services import rate
from tests.factories import make_member
from tests.imports.files import RATINGS, run_import

members = st.sampled_from([0, 1])
picks = st.integers(0, 7)


class Namesakes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.clock = count()
        self.members = [self.join(), self.join()]
        self.rated = [0, 0]

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def join(self):
        return make_member(f"member{next(self.clock)}")

    def pick(self, number):
        films = list(Movie.objects.order_by("pk"))
        return films[number % len(films)] if films else None

    @rule(who=members, rows=st.integers(1, 2))
    def import_films_of_one_title(self, who, rows):
        lines = [f"2020-01-0{n + 1},Home,2015,u{next(self.clock)},{n + 2}\n" for n in range(rows)]
        job = run_import(self.members[who], RATINGS + "".join(lines), "ratings.csv")
        for row in job.rows.filter(outcome="ambiguous"):
            settle_row(row=row, choice="add")

    @rule(who=members, number=picks)
    def rate_one(self, who, number):
        if (film := self.pick(number)) in Movie.objects.visible_to(self.members[who]):
            rate(user=self.members[who], movie=film, stars=4)

    @rule(imdb_id=st.sampled_from([None, 1, 2]))
    def load_a_catalogue(self, imdb_id):
        join_films(films=[Facts("Home", 2015, imdb_id=imdb_id, runtime=94)], source="file")

    @rule(action=st.sampled_from(["confirm", "merge"]))
    def decide_for_all(self, action):
        unlisted = Movie.objects.filter(listed=False).values_list("pk", flat=True)
        listing.DECISIONS[action](movie_ids=list(unlisted))

    @rule(one=picks, other=picks)
    def merge_two_by_hand(self, one, other):
        pair = {"duplicate": self.pick(one), "into": self.pick(other)}
        if pair["duplicate"] == pair["into"]:
            return
        try:
            merge_by_admin(**pair)
        except WouldDropRatings as warning:
            merge_by_admin(**pair, drop_ratings=True)
            for who, member in enumerate(self.members):
                self.rated[who] -= member.username in warning.messages[0]

    @rule(who=members)
    def move_by_the_archive(self, who):
        saved = archive(self.members[who])
        self.members[who] = self.join()
        job = run_import(self.members[who], saved, "archive.zip")
        for row in job.rows.filter(outcome="ambiguous"):
            settle_row(row=row, choice="add")

    @invariant()
    def no_count_of_ratings_falls(self):
        now = [member.ratings.count() for member in self.members]
        assert now[0] >= self.rated[0] and now[1] >= self.rated[1]
        self.rated = now


def test_nothing_fuses(db):
    run_state_machine_as_test(Namesakes, settings=settings(max_examples=20, stateful_step_count=12))
