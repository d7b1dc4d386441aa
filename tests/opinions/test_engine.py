import io
import os
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.core.encoder import Encoder
from movierec.opinions.engine.adaptation import AuthoredText, adapt
from movierec.opinions.engine.corpus import Labelled
from movierec.opinions.engine.cotraining import SUBJECTIVITY, UNLABELLED, co_train
from movierec.opinions.engine.model import NO_OPINION, OpinionModel
from movierec.opinions.engine.svm import fit_svm
from movierec.opinions.engine.text import END, tokenize
from movierec.opinions.engine.training import train
from tests.opinions.texts import COMPLAINT, PLOT, PRAISE, site_slang

WORDS = ["not", "good", "a", "very", "bad", "film", "zzyzx", "!", "😍", "n't", END, "\n"]
sentences = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def model():
    return OpinionModel.load()


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        (PRAISE, "positive"),
        (COMPLAINT, "negative"),
        ("LOVED IT!!! One of the best I’ve seen.", "positive"),
        ("This isn't good, and it isn't funny.", "negative"),
        ("😍😍😍", "positive"),
        (f"{PLOT}\n{COMPLAINT}", "negative"),
    ],
)
def test_polarity_of_text_as_members_write_it(model, text, polarity):
    (opinion,) = model.read([text])
    assert (opinion.subjectivity, opinion.polarity) == ("subjective", polarity)
    assert opinion.tone in ("", polarity)


def test_a_retold_plot_is_objective_and_the_verdict_is_quoted(model):
    plot, review, praise = model.read([PLOT, f"{PLOT} {COMPLAINT}", PRAISE])
    assert (plot.subjectivity, plot.retells_plot, plot.quote) == ("objective", True, "")
    assert review.quote == COMPLAINT
    assert not praise.retells_plot


@pytest.mark.parametrize(
    "text",
    [
        "",
        "...",
        "Phim này hay quá, diễn viên đóng rất tốt.",
        "phim nay do qua, khong nen xem",
        "Un film magnifique, je le recommande.",
        "No me gusta nada, es terrible.",
        "Der Film war leider sehr langweilig.",
        "本当に素晴らしい映画でした。",
    ],
)
def test_other_languages_get_no_tone(model, text):
    assert model.read([text]) == [NO_OPINION]


def test_tokenised_and_typed_text_read_alike():
    assert tokenize(["It won’t bore you (much)."]) == tokenize(
        ["it wo n't bore you -lrb- much -rrb- ."]
    )


@given(st.lists(st.one_of(sentences, st.text(max_size=40)), max_size=5))
def test_a_text_reads_the_same_alone_and_in_a_batch(model, texts):
    for text, together in zip(texts, model.read(texts), strict=True):
        (alone,) = model.read([text])
        assert together[:2] == alone[:2]
        assert together.score == pytest.approx(alone.score, abs=1e-4)
        assert together.quote in text


@given(st.lists(sentences, min_size=1, max_size=4))
def test_tfidf_equals_the_naive_formula(model, texts):
    features = model.features
    vocabulary, n = features.lexicon.vocabulary, len(features.lexicon.vocabulary.words)
    for text, row in zip(texts, features.tfidf(vocabulary.encode(texts)).toarray(), strict=True):
        ids = [vocabulary.ids.get(token, 1) for token in tokenize([text])]
        keys = [first * n + second for first, second in zip([0, *ids], ids, strict=False)]
        terms = {*ids, *(n + np.flatnonzero(np.isin(vocabulary.pairs, keys)))} - {0, 1}
        naive = np.zeros(len(vocabulary))
        naive[list(terms)] = np.sqrt(features.lexicon.idf[list(terms)].clip(min=0))
        np.testing.assert_allclose(row, naive / (np.linalg.norm(naive) or 1), atol=1e-5)


def test_the_svm_reaches_the_minimum_of_its_objective():
    rng = np.random.default_rng(0)
    x, prior = rng.normal(size=(60, 5)), rng.normal(size=(5, 2))
    labels = (x[:, 0] + rng.normal(size=60) > 0).astype(int)

    def objective(w):
        hinge = np.maximum(0, 1 - (2 * labels - 1) * (x @ w))
        return np.sum((w - prior[:, 1]) ** 2) / 2 + 0.5 * np.sum(hinge**2)

    found = fit_svm(x, labels, 2, 0.5, prior)[:, 1]
    assert all(objective(found) < objective(found + rng.normal(0, 0.02, 5)) for _ in range(50))


def test_one_view_teaches_the_other_a_word_that_no_label_has():
    # Columns: two words that the labelled rows have, and two that only the pool has.
    first = np.array([[1, 0], [0, 1]] * 21, dtype=np.float32)
    second = np.array([[1, 0, 0, 0], [0, 1, 0, 0]] + [[0, 0, 1, 0], [0, 0, 0, 1]] * 20, np.float32)
    labels = np.array([0, 1] + [UNLABELLED] * 40)
    weights = co_train(SUBJECTIVITY, {"lexicon": first, "words": second}, labels)
    assert weights["words"][2, 1] < -0.3 < 0.3 < weights["words"][3, 1]


def test_adapting_learns_a_sites_own_use_of_words(model):
    reviews = [AuthoredText(author, *each) for author in range(6) for each in site_slang(author)]
    adapted = adapt(model, reviews, [PLOT] * 50)
    assert adapted.auc_before < 0.9 < adapted.auc_after
    assert [each.polarity for each in adapted.model.read([PRAISE, COMPLAINT])] == [
        "positive",
        "negative",
    ]
    assert adapt(model, reviews[:30], [PLOT]) is None


def test_training_from_nothing_and_saving():
    draw = random.Random(0)
    kinds = {
        0: ["a dull and awful mess", "boring , bad and far too long"],
        1: ["it is a film", "there are actors in it"],
        2: ["a wonderful and moving film", "great fun , and very good"],
    }

    def labelled(labels, text):
        labels = np.array(labels * 20)
        return Labelled([text(each) for each in labels], labels, np.zeros(len(labels), dtype=bool))

    trained = train(
        {
            "subjectivity": labelled(
                [0, 1], lambda k: draw.choice(kinds[0] + kinds[2]) if k else PLOT
            ),
            "polarity": labelled([0, 1, 2], lambda k: draw.choice(kinds[k])),
        },
        labelled([0, 1], lambda k: draw.choice(kinds[2 * k])),
        [PLOT] * 10,
    )
    trained.save(file := io.BytesIO())
    file.seek(0)
    good, bad = OpinionModel.load(file).read(["Great fun, very good", "Dull and awful"])
    assert (good.polarity, bad.polarity) == ("positive", "negative")


@pytest.mark.hub
@pytest.mark.skipif("CI" not in os.environ, reason="It downloads the encoder. Set CI=true.")
def test_the_encoder_is_a_third_view(model):
    texts = [PRAISE, COMPLAINT, PLOT, "word " * 1000]
    opinions = OpinionModel.load(encode=Encoder()).read(texts)
    assert [each.polarity for each in opinions[:2]] == ["positive", "negative"]
    assert opinions[2].subjectivity == "objective"
    assert opinions[0].score != model.read(texts)[0].score
