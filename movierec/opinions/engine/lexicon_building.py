"""Building the lexicon. It reads files of vaderSentiment, TextBlob and Django as data."""

import gettext
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy import sparse

from movierec.opinions.engine.lexicon import Lexicon
from movierec.opinions.engine.svm import fit_svm
from movierec.opinions.engine.text import END, tokenize
from movierec.opinions.engine.vocabulary import UNKNOWN_ID, Floats, Ints, Vocabulary

MIN_WORD_COUNT, MIN_PAIR_COUNT = 6, 8
REVIEW_COST = 0.01
# Other languages borrow English words, so no single word proves that a text is English.
LOANWORD_SHARE = 0.2
UNKNOWN_WORD_LOG_ODDS = -2
LOWEST_LOG_ODDS = -6  # A name may be a common word elsewhere.
MIN_TRANSLATED_WORDS = 2_000
MIN_FOREIGN_SHARE = 3e-4


def build_lexicon(
    reviews: Sequence[str], favourable: Ints, plots: Sequence[str], sentences: Sequence[str]
) -> Lexicon:
    """`favourable` is 0 or 1 for each review. `sentences` only add to the vocabulary."""
    vader, foreign = _vader_scores(), _foreign_shares()
    pattern_polarity, pattern_subjectivity = _pattern_scores()
    texts = [*reviews, *plots, *[*sentences] * 4]
    vocabulary = Vocabulary.of(texts, [*vader, *foreign], MIN_WORD_COUNT, MIN_PAIR_COUNT)

    def column(scores: Mapping[str, float]) -> Floats:
        values = np.zeros(len(vocabulary), dtype=np.float32)
        values[: len(vocabulary.words)] = [scores.get(word, 0) for word in vocabulary.words]
        return values

    review_tokens = vocabulary.encode(reviews)
    in_reviews, in_plots = review_tokens.presence(), vocabulary.encode(plots).presence()
    documents = in_reviews.sum(axis=0) + in_plots.sum(axis=0)
    # An SVM on features scaled by their log-count ratio is Wang and Manning's NBSVM (2012).
    leaning = _log_ratio(in_reviews[favourable == 1], in_reviews[favourable == 0], smoothing=5)
    scaled = sparse.csr_array(in_reviews.multiply(leaning))
    nbsvm = 10 * leaning * fit_svm(scaled, favourable, 2, REVIEW_COST)[:, 1]
    review_like = _log_ratio(in_reviews, in_plots, smoothing=3) / 2

    n_words = len(vocabulary.words)
    share = (np.bincount(review_tokens.words, minlength=n_words) + 1) / len(review_tokens.words)
    english = -np.log(LOANWORD_SHARE + column(foreign)[:n_words] / share)
    english *= [word.isalpha() for word in vocabulary.words]
    english[UNKNOWN_ID] = UNKNOWN_WORD_LOG_ODDS

    return Lexicon(
        vocabulary,
        idf=_rounded(np.log((len(reviews) + len(plots)) / (documents + 1))),
        polarity=_rounded(np.c_[leaning, nbsvm, column(vader), column(pattern_polarity)]),
        subjectivity=_rounded(np.c_[review_like, column(pattern_subjectivity)]),
        english=_rounded(english.clip(min=LOWEST_LOG_ODDS)),
        tags=column(_usual_tags())[:n_words].astype(np.uint8),
    )


def _log_ratio(these: sparse.csr_array, those: sparse.csr_array, smoothing: float) -> Floats:
    here, there = these.sum(axis=0), those.sum(axis=0)
    balance = np.sqrt(here.sum() / there.sum())
    return np.log((here / balance + smoothing) / (there * balance + smoothing))


def _rounded(values: Floats) -> Floats:
    """To sixteenths, which float16 holds exactly and which compress well."""
    return (np.round(values * 16) / 16).astype(np.float32)


def _file(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(name)))


def _rows(package: str, name: str, separator: str) -> list[list[str]]:
    lines = _file(package, name).read_text(encoding="utf-8").splitlines()
    return [line.split(separator) for line in lines if not line.startswith(";;;")]


def _vader_scores() -> dict[str, float]:
    """An emoji gets the scores of the words that describe it, as in VADER itself."""
    words = _rows("vaderSentiment", "vaderSentiment/vader_lexicon.txt", "\t")
    scores = {word: float(score) / 3 for word, score, *_ in words}
    for emoji, name in _rows("vaderSentiment", "vaderSentiment/emoji_utf8_lexicon.txt", "\t"):
        score = sum(scores.get(word, 0) for word in name.replace("-", " ").split())
        scores[emoji] = min(max(score, -1), 1)
    return {word: score for word, score in scores.items() if tokenize([word]) == [word, END]}


def _pattern_scores() -> tuple[dict[str, float], dict[str, float]]:
    """Each word's polarity and subjectivity, as means over its WordNet senses."""
    senses = defaultdict(list)
    for sense in ElementTree.parse(_file("textblob", "textblob/en/en-sentiment.xml")).getroot():
        senses[sense.attrib["form"]].append(sense.attrib)

    def means(score: str) -> dict[str, float]:
        return {
            word: sum(float(sense[score]) for sense in each) / len(each)
            for word, each in senses.items()
        }

    return means("polarity"), means("subjectivity")


def _usual_tags() -> dict[str, int]:
    """Brill's most frequent tag for each word. Its lower-case spelling outranks the others."""
    rows = [row for row in _rows("textblob", "textblob/en/en-lexicon.txt", " ") if len(row) > 1]
    rows.sort(key=lambda row: row[0].islower())
    tags = {word.lower(): tag.split("|")[0] for word, tag, *_ in rows}
    numbers = {tag: number for number, tag in enumerate(sorted(set(tags.values())), 1)}
    return {word: numbers[tag] for word, tag in tags.items()}


def _foreign_shares() -> dict[str, float]:
    """The common words of other languages, each with its largest share of any one of them."""
    shares: dict[str, float] = {}
    for locale in sorted(_file("django", "django/conf/locale").glob("*/")):
        if locale.name.startswith(("en", "_")):
            continue
        counts: Counter[str] = Counter()
        for path in _file("django", "django").glob(f"**/{locale.name}/LC_MESSAGES/*.mo"):
            with path.open("rb") as file:
                catalog = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
            for source, translation in catalog.items():
                if source and isinstance(source, str):
                    counts.update(set(tokenize([translation])) - set(tokenize([source])))
        if (total := counts.total()) >= MIN_TRANSLATED_WORDS:
            for word, count in counts.items():
                if word.isalpha() and count / total >= MIN_FOREIGN_SHARE:
                    shares[word] = max(shares.get(word, 0), count / total)
    return shares
