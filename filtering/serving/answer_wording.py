"""What was understood of a question, and why a film fits it, in the reader's language."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from django.utils.translation import gettext as _

from filtering.asking.question import Part, Question
from filtering.asking.ranking import Ranker
from filtering.asking.terms import term_of
from filtering.asking.vocabulary import STOP_WORDS
from filtering.engine.core.data import ABSENT
from filtering.serving.answers import Chip
from filtering.serving.filters import Fame
from filtering.serving.reasons import Reason
from filtering.serving.trained_model import TrainedModel
from movierec.movies.models import Feature, Movie, feature_label, genre_label

MOST_WORDS = 4
LONGEST_LABEL = 40


def chips_of(ranker: Ranker, model: TrainedModel) -> list[Chip]:
    """A long description has one chip, since its parts only hint."""
    question = ranker.question
    shown = [p for p in question.parts if p.hard or question.is_short or p.kind == "film"]
    chips = []
    for tokens, parts in groupby(shown, lambda part: part.tokens):
        same = list(parts)
        label = ", ".join(_label(part, ranker, model) for part in same)
        gone = list(_with_small_words(question, tokens))
        chips.append(Chip(_negated(label) if same[0].negated else label, question.without(gone)))
    for negated in (False, True) if question.is_short else (False,):
        if kept := question.telling(negated=negated):
            label = " ".join(question.tokens[n].text for n in kept)
            label = label if len(label) <= LONGEST_LABEL else label[:LONGEST_LABEL] + "…"
            gone = [n for each in kept for n in _with_small_words(question, range(each, each + 1))]
            chips.append(Chip(_negated(label) if negated else f"“{label}”", question.without(gone)))
    return chips


def reasons_for(movies: Sequence[Movie], ranker: Ranker, model: TrainedModel) -> dict[int, Reason]:
    question, index = ranker.question, ranker.index
    films = model.films.positions([movie.pk for movie in movies])
    kinds = ("name", "country", "language", "genre")
    parts = [part for part in question.parts if part.kind in kinds and not part.negated]
    facts = {
        _label(part, ranker, model): np.isin(films, index.films_with(ranker.features(part)))
        for part in parts
    }
    saying = {term_of(word): (word, index.films_saying(word)) for word in ranker.free_words}
    rarest_first = sorted(saying.values(), key=lambda pair: len(pair[1]))
    words = {word: np.isin(films, some) for word, some in rarest_first}
    examples = Movie.objects.only("title").in_bulk(model.films.ids[ranker.examples].tolist())
    closest = _closest_examples(films, ranker, model)
    limits = [_label(p, ranker, model) for p in question.parts if p.hard and p.kind == "limit"]

    def reason(row: int) -> Reason:
        if not question.recalls and (example := examples.get(closest[row])):
            return Reason("example", example.pk, example.title)
        met = [label for label, has in facts.items() if has[row]]
        met += [f"“{word}”" for word, has in words.items() if has[row]][:MOST_WORDS]
        if not met and (words or not limits):
            return Reason("plot" if words else "mood")
        return Reason("fits", name=", ".join(met or limits))

    return {movie.pk: reason(row) for row, movie in enumerate(movies)}


def _closest_examples(films: np.ndarray, ranker: Ranker, model: TrainedModel) -> list[int]:
    """For each film, the id of the example that it shares most with."""
    if not ranker.examples:
        return [ABSENT] * len(films)
    features = model.content.features
    shared = (features[films] @ features[ranker.examples].T).toarray()
    return model.films.ids[ranker.examples][shared.argmax(axis=1)].tolist()


def _with_small_words(question: Question, tokens: range) -> range:
    """The tokens, and the "no", "like" or "and" that leads up to them."""
    start = tokens.start
    while start and start - 1 not in question.taken and question.tokens[start - 1].is_word:
        if question.tokens[start - 1].plain not in STOP_WORDS:
            break
        start -= 1
    return range(start, tokens.stop)


def _negated(label: str) -> str:
    return _("Not: %(what)s") % {"what": label}


def _label(part: Part, ranker: Ranker, model: TrainedModel) -> str:
    if part.kind == "film":
        film = Movie.objects.filter(pk=model.films.ids[part.value]).only("title", "year").first()
        return _("Like %(film)s") % {"film": film or "?"}
    if part.kind == "genre":
        return genre_label(part.value)
    if part.kind == "limit":
        return _limit_label(part.value)
    ids = model.features.ids[ranker.features(part)].tolist() if part.kind != "mood" else []
    features = (
        Feature.objects.filter(pk__in=ids).order_by("-film_count").values_list("kind", "name")
    )
    if len(names := {feature_label(*each) for each in features}) == 1:
        return names.pop()
    return " ".join(ranker.question.tokens[n].text for n in part.tokens)


def _limit_label(limit: dict[str, object]) -> str:
    if {"year_from", "year_to"} <= limit.keys():
        return "–".join(dict.fromkeys([str(limit["year_from"]), str(limit["year_to"])]))
    ((name, value),) = limit.items()
    if name == "fame":
        return str(Fame(str(value)).label)
    labels = {
        "year_from": _("From %(value)s on"),
        "year_to": _("Up to %(value)s"),
        "runtime_min": _("At least %(value)s min"),
        "runtime_max": _("At most %(value)s min"),
        "age": _("For age %(value)s"),
        "library_only": _("In our library"),
        "cinema_only": _("In cinemas"),
        "watchlist_only": _("On the watchlist"),
        "unseen": _("Not yet seen"),
    }
    return labels[name] % {"value": value}
