"""Every feature that rewrites a member's history, in random order, against a plain model.

For a longer run, set STATE_MACHINE_EXAMPLES to a few hundred.
"""

import json
import os
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import count

import pytest
from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, F
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from filtering.queries import recommend
from movierec.catalogue.curation.merging import merge_movies
from movierec.catalogue.datasets.importing import import_release
from movierec.catalogue.datasets.models import Dataset
from movierec.catalogue.datasets.removing import remove_dataset
from movierec.catalogue.readers.rows import Problems
from movierec.discovery import picker
from movierec.imports.corrections import settle_row
from movierec.imports.formats.archive import FORMAT
from movierec.imports.models import ImportRow
from movierec.lists import services as lists
from movierec.lists.models import ListEntry
from movierec.movies.models import Movie
from movierec.ratings import services as ratings
from movierec.ratings.models import Rating
from movierec.users.models import User
from movierec.users.services import delete_account
from tests.factories import make_member
from tests.imports.files import at, run_import, undo

EXAMPLES = int(os.environ.get("STATE_MACHINE_EXAMPLES", "10"))

# One film of the trained site, one that the data set brings, and two that only imports bring.
TITLES = [("Horror 0", 1980), ("Stalker", 1979), ("Home Video", 2020), ("Holiday", 2021)]
DAYS = ["2020-01-01", "2020-02-02"]
TAGS = ["cinema", "tv"]
LIST = {"id": 0, "name": "Best", "created_at": "2018-01-01"}

members = st.sampled_from([0, 0, 0, 1])
picks = st.integers(0, 11)
half_stars = st.integers(1, 10)
years = st.integers(2001, 2006)
days = st.sampled_from(DAYS)
file_rows = st.fixed_dictionaries(
    {
        "rating": st.none() | st.tuples(half_stars, years),
        "day": st.none() | days,
        "hidden": st.booleans(),
        "review": st.sampled_from([None, "Good", "Long"]),
        "liked": st.booleans(),
        "listed": st.booleans(),
        "tag": st.sampled_from([None, *TAGS]),
    }
).filter(lambda row: any(value for name, value in row.items() if name != "tag"))


@dataclass
class Fact:
    """A rating, viewing, tag, mark, review or list entry, entered by hand or imported."""

    film: int | None
    kind: str
    value: object  # For a rating, its time and then its half stars.
    row: int | None = None  # The import row that holds it.
    # The member has changed it by hand since. It may come back when another import is undone.
    overridden: bool = False


@dataclass
class Member:
    user: User
    facts: list[Fact] = field(default_factory=list)
    files: list[dict] = field(default_factory=list)
    own_tags: list[str] = field(default_factory=list)
    # For each picker answer: the rating given, and the facts that it displaced.
    cards: dict[int, tuple] = field(default_factory=dict)

    def stored(self):
        user = self.user
        scores = user.ratings.values_list("movie_id", "time", "half_stars")
        marks = user.marks.values_list("movie_id", "kind")
        diary = list(user.viewings.values_list("movie_id", "date", "tags__name"))
        listed = ListEntry.objects.filter(movie_list__user=user).values_list("movie_id", flat=True)
        return [
            *((film, "rating", (time, half)) for film, time, half in scores),
            *{(film, "viewing", str(day)) for film, day, _ in diary},
            *((film, "tag", (str(day), name)) for film, day, name in diary if name),
            *((film, kind, True) for film, kind in marks),
            *((film, "listed", True) for film in listed),
            *((f, "review", text) for f, text in user.comments.values_list("movie_id", "text")),
        ]

    def override(self, film, kind, value=None):
        for fact in list(self.facts):
            if (fact.film, fact.kind) == (film, kind) and value in (None, fact.value):
                fact.overridden = True
                if not fact.row:
                    self.facts.remove(fact)

    def keep_deletions(self):
        """What the member took out of one import doesn't come back with another."""
        gone = [(f.film, f.kind, f.value) for f in self.facts if f.overridden and f.row]
        for fact in self.facts:
            viewing = (fact.film, "viewing", fact.value[0]) if fact.kind == "tag" else None
            if fact.row and ((fact.film, fact.kind, fact.value) in gone or viewing in gone):
                fact.overridden = True

    def rating(self, film):
        return next((v for f, kind, v in self.stored() if (f, kind) == (film, "rating")), None)


class Site(RuleBasedStateMachine):
    release = None

    def __init__(self):
        super().__init__()
        cache.clear()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.clock = count(1)  # It keeps any two ratings from having the same time.
        self.members = [self.join(), self.join()]
        self.load_data_set()

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def join(self):
        return Member(make_member(f"member{next(self.clock)}"))

    def load_data_set(self):
        import_release(path=self.release, problems=Problems(), progress=lambda *_: None)

    def films(self, user=None):
        movies = Movie.objects.visible_to(user) if user else Movie.objects.all()
        return list(movies.filter(title__in=[title for title, _ in TITLES]).order_by("pk"))

    def choose(self, who, pick):
        member = self.members[who]
        films = self.films(member.user) or [Movie.objects.get(title="Horror 1")]
        return member, films[pick % len(films)]

    def imports(self):
        return [job for m in self.members for job in m.user.imports.filter(undo=False)]

    def member_of(self, job):
        return next(member for member in self.members if member.user == job.user)

    @initialize(rows=st.lists(file_rows, min_size=len(TITLES), max_size=len(TITLES)))
    def start_with_an_import(self, rows):
        self.import_a_file(0, dict(zip(TITLES, rows, strict=True)))

    @rule(who=members, pick=picks, half=half_stars, year=years)
    def rate(self, who, pick, half, year):
        member, film = self.choose(who, pick)
        time = at(f"{year}-01-01") + next(self.clock)
        ratings.rate(user=member.user, movie=film, stars=half / 2, time=time)
        member.override(film.pk, "rating")
        member.facts.append(Fact(film.pk, "rating", (time, half)))

    @rule(who=members, pick=picks)
    def clear_rating(self, who, pick):
        member, film = self.choose(who, pick)
        ratings.clear_rating(user=member.user, movie=film)
        member.override(film.pk, "rating")

    @rule(who=members, pick=picks, day=days, remove=st.booleans(), add=st.booleans())
    def edit_diary(self, who, pick, day, remove, add):
        member, film = self.choose(who, pick)
        viewing = {"user": member.user, "movie": film, "date": date.fromisoformat(day)}
        if remove:
            gone = [
                v[1] for f, k, v in member.stored() if (f, k) == (film.pk, "tag") and v[0] == day
            ]
            member.own_tags = [name for name in member.own_tags if name not in gone]
            ratings.remove_viewing(**viewing)
            member.override(film.pk, "viewing", day)
            for name in TAGS:
                member.override(film.pk, "tag", (day, name))
        if (add or not remove) and (film.pk, "viewing", day) not in member.stored():
            ratings.log_viewing(**viewing)
            member.facts.append(Fact(film.pk, "viewing", day))

    @rule(who=members, pick=picks, kind=st.sampled_from(["hidden", "liked", "listed"]))
    def switch_a_mark_or_a_list_entry(self, who, pick, kind):
        member, film = self.choose(who, pick)
        on = (film.pk, kind, True) not in member.stored()
        if kind != "listed":
            ratings.set_mark(user=member.user, movie=film, kind=kind, on=on)
        elif best := member.user.lists.first():
            (lists.add_movie if on else lists.remove_movie)(movie_list=best, movie=film)
        else:
            return
        if on:
            member.facts.append(Fact(film.pk, kind, True))
        else:
            member.override(film.pk, kind)

    @rule(who=members, pick=picks)
    def tag_a_viewing(self, who, pick):
        """The member's own tag must last, on whichever film a correction takes its viewing to."""
        user = self.members[who].user
        if viewings := list(user.viewings.order_by("pk")):
            viewing, name = viewings[pick % len(viewings)], f"own {next(self.clock)}"
            ratings.log_viewing(user=user, movie=viewing.movie, date=viewing.date, tags=[name])
            self.members[who].own_tags.append(name)

    @rule(who=members, pick=picks, half=half_stars)
    def answer_or_take_back_a_card(self, who, pick, half):
        member, film = self.choose(who, pick)
        if film.pk in member.cards:
            given, before, by_hand = member.cards.pop(film.pk)
            untouched = member.rating(film.pk) == given
            picker.take_back(user=member.user, movie=film)
            if untouched:
                member.override(film.pk, "rating")
                assert member.rating(film.pk) == before
                if before:
                    # An imported rating that is given back may go again with its import.
                    member.facts.append(Fact(film.pk, "rating", before, overridden=not by_hand))
            return
        before = member.rating(film.pk)
        by_hand = Fact(film.pk, "rating", before) in member.facts
        picker.answer(user=member.user, movie=film, stars=half / 2)
        given = member.rating(film.pk)
        assert given[1] == half
        member.override(film.pk, "rating")
        member.facts.append(Fact(film.pk, "rating", given))
        member.cards[film.pk] = (given, before, by_hand)

    @rule(who=members, rows=st.dictionaries(st.sampled_from(TITLES), file_rows, min_size=1))
    def import_a_file(self, who, rows):
        dated = {
            film: row | {"time": row["rating"] and at(f"{row['rating'][1]}-01-01") + tick}
            for (film, row), tick in zip(rows.items(), self.clock, strict=False)
        }
        self.members[who].files.append(dated)
        self.upload(self.members[who], dated)

    @rule(who=members, pick=picks)
    def upload_an_old_file_again(self, who, pick):
        if files := self.members[who].files:
            self.upload(self.members[who], files[pick % len(files)])

    def upload(self, member, rows):
        films, listed, facts = [], [], {}
        for (title, year), row in rows.items():
            film, held = {"id": title, "title": title, "year": year}, facts.setdefault(title, [])
            if row["listed"]:
                listed.append(film | {"note": row["review"]})
                held.append(("listed", True))
            if row["rating"]:
                film |= {"rating": row["rating"][0] / 2, "rated_at": str(row["time"])}
                held.append(("rating", (row["time"], row["rating"][0])))
            if row["day"]:
                film["diary"] = [{"date": row["day"], "tags": [row["tag"]]}]
                held.append(("viewing", row["day"]))
                if row["tag"]:
                    held.append(("tag", (row["day"], row["tag"])))
            film["marks"] = {kind: "2019-01-01" for kind in ["hidden", "liked"] if row[kind]}
            held += [(kind, True) for kind in film["marks"]]
            if row["review"]:
                film["comments"] = [{"text": row["review"]}]
                held.append(("review", row["review"]))
            if held != [("listed", True)]:
                films.append(film)
        archive = {"format": FORMAT, "films": films, "lists": [LIST | {"films": listed}]}
        before = set(member.stored())
        job = run_import(member.user, json.dumps(archive), "movierec.json")
        assert member.user.lists.count() == 1
        assert job.status == "done"
        for row in job.rows.all():
            member.facts += [Fact(row.movie_id, *each, row.pk) for each in facts[row.title]]
        member.keep_deletions()
        new = Counter(kind for _, kind, _ in set(member.stored()) - before)
        assert job.totals.get("viewings", 0) == new["viewing"]
        assert job.totals.get("reviews", 0) == new["review"]
        assert job.totals.get("hidden", 0) == new["hidden"]
        assert job.totals.get("liked", 0) == new["liked"]
        assert job.totals.get("list_entries", 0) == new["listed"]
        assert job.totals.get("tagged", 0) == new["tag"]
        assert job.totals.get("ratings", 0) == new["rating"]

    @precondition(imports)
    @rule(pick=picks)
    def undo_an_import(self, pick):
        jobs = self.imports()
        job = jobs[pick % len(jobs)]
        member, rows = self.member_of(job), set(job.rows.values_list("pk", flat=True))
        undo(job)
        assert (job.status, job.totals) == ("undone", {})
        member.facts = [fact for fact in member.facts if fact.row not in rows]

    @precondition(imports)
    @rule(pick=picks, to=picks, choice=st.sampled_from(["film", "film", "add", "skip"]))
    def correct_a_row(self, pick, to, choice):
        rows = list(ImportRow.objects.order_by("pk"))
        row = rows[pick % len(rows)]
        member = self.member_of(row.job)
        _, film = self.choose(self.members.index(member), to)
        settle_row(row=row, choice=choice, movie_id=film.pk)
        assert choice != "film" or row.movie == film
        alike = {each.pk for each in rows if each.key == row.key}
        for fact in member.facts:
            if fact.row in alike and fact.film != row.movie_id:
                fact.film, fact.overridden = row.movie_id, False
        member.keep_deletions()

    @precondition(lambda self: len(self.films()) > 1)
    @rule(one=picks, other=picks)
    def merge(self, one, other):
        films = self.films()
        duplicate = films.pop(one % len(films))
        into = films[other % len(films)]
        old = duplicate.pk
        merge_movies(duplicate=duplicate, into=into)
        for member in self.members:
            # Of two ratings with the same time, the one on the film that stays comes first.
            member.facts.sort(key=lambda fact: fact.film == old)
            for fact in member.facts:
                fact.film = into.pk if fact.film == old else fact.film
            member.cards.pop(old, None)  # The picker forgets the answer, and its rating stays.

    @rule()
    def remove_or_load_the_data_set(self):
        if dataset := Dataset.objects.first():
            remove_dataset(dataset=dataset, progress=lambda *_: None)
        elif not Movie.objects.filter(title="Stalker", listed=False).exists():
            self.load_data_set()  # Loading would merge the unlisted copy behind the model's back.

    @rule()
    def delete_an_account(self):
        user = self.members[1].user
        delete_account(user=user)
        assert not User.objects.filter(pk=user.pk).exists()
        self.members[1] = self.join()

    @invariant()
    def nothing_is_lost_doubled_or_left_behind(self):
        for member in self.members:
            stored = member.stored()
            assert len(stored) == len(set(stored))
            facts = [fact for fact in member.facts if fact.film]
            own = [(f, v) for f, kind, v in stored if kind == "tag" and v[1] not in TAGS]
            assert sorted(name for _, (_, name) in own) == sorted(member.own_tags)
            for film, (day, name) in own:  # A viewing with such a tag outlives its import.
                kept = Fact(film, "viewing", day, overridden=True)
                facts += [kept, Fact(film, "tag", (day, name))]
            assert set(stored) <= {(fact.film, fact.kind, fact.value) for fact in facts}
            times = {film: value[0] for film, kind, value in stored if kind == "rating"}
            for fact in facts:
                if fact.overridden:
                    continue
                if fact.kind == "rating":  # It stands, unless a rating that is no older does.
                    assert times.get(fact.film, 0) >= fact.value[0]
                else:
                    assert (fact.film, fact.kind, fact.value) in stored

    @invariant()
    def tallies_equal_a_recount(self):
        counted = dict(Rating.objects.values_list("movie_id").annotate(Count("time")))
        totals = Movie.objects.annotate(total=F("rating_count") + F("uncounted_ratings"))
        assert dict(totals.filter(total__gt=0).values_list("pk", "total")) == counted

    @invariant()
    def no_private_film_is_left_without_an_owner(self):
        assert not Movie.objects.filter(listed=False, brought_by=None).exists()

    @invariant()
    def no_list_holds_a_watched_film(self):
        member = self.members[0]
        member.user.refresh_from_db()
        watched = {film for film, kind, _ in member.stored() if kind not in ("review", "listed")}
        listed = {item.movie.pk for item in recommend(member.user, limit=50).items}
        assert listed and not listed & watched


@pytest.mark.timeout(EXAMPLES * 20)
def test_features_that_rewrite_the_same_rows(trained_site, tmp_path):
    Site.release = tmp_path / "small"
    Site.release.mkdir()
    (Site.release / "movies.csv").write_text(
        "movieId,title,genres\n1,Horror 0 (1980),Horror\n2,Stalker (1979),Drama\n"
    )
    (Site.release / "ratings.csv").write_text(
        "userId,movieId,rating,timestamp\n1,1,4,1000\n1,2,3,1000\n2,2,5,1000\n"
    )
    run_state_machine_as_test(
        Site, settings=settings(max_examples=EXAMPLES, stateful_step_count=30)
    )
