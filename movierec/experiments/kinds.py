"""The experiments as operators see them. filtering.evaluation.experiments defines them."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    DIARIES_ALONE = "diaries-alone", _("Diaries, alone")
    DIARIES_BARE = "diaries-bare", _("Diaries, bare")
    DIARIES_COMMUNITY = "diaries-community", _("Diaries, community")
    ONE_DATE = "one-date", _("One date")
    NEXT = "next", _("Next films")
    UNDATED = "undated", _("Undated")
    NEWCOMER = "newcomer", _("Newcomers")
    UNRATED = "unrated", _("Unrated films")
    RANKING = "ranking", _("Graphs and baselines")
    SPARSITY = "sparsity", _("Sparsity")
    FEW_RATINGS = "few-ratings", _("Few ratings")
    FUSION = "fusion", _("RBM and TF-IDF")


DEFAULT_MAX_RATERS = 10_000
MOST_RATERS = 10_000_000

GROUPS = {
    "diaries": [Kind.DIARIES_ALONE, Kind.DIARIES_BARE, Kind.DIARIES_COMMUNITY],
    "protocols": [Kind.NEXT, Kind.UNDATED, Kind.NEWCOMER, Kind.UNRATED],
    "thesis": [Kind.RANKING, Kind.SPARSITY, Kind.FEW_RATINGS, Kind.FUSION],
}

DESCRIPTIONS = {
    Kind.DIARIES_ALONE: _(
        "What members liked in each year has to be foretold on 1 January. The model is trained"
        " without any member’s history."
    ),
    Kind.DIARIES_BARE: _(
        "What members liked in each year has to be foretold on 1 January. The model is trained"
        " on the catalogue alone."
    ),
    Kind.DIARIES_COMMUNITY: _(
        "What members liked in each year has to be foretold on 1 January. The model is trained"
        " on everything before that day."
    ),
    Kind.ONE_DATE: _("Everyone’s history is cut at one date, so no model sees anyone’s future."),
    Kind.NEXT: _("Each rater’s latest quarter of ratings is hidden, and has to be found again."),
    Kind.UNDATED: _("A random quarter of each rater’s ratings is hidden, and all dates with it."),
    Kind.NEWCOMER: _("Three raters in ten keep only five ratings, and are scored on the rest."),
    Kind.UNRATED: _("Some films lose all their ratings, and are ranked by their features alone."),
    Kind.RANKING: _("Precision, recall and F of the graph, its parts and the classic methods."),
    Kind.SPARSITY: _("How F falls as the training ratings are thinned."),
    Kind.FEW_RATINGS: _("Neighbours and boosting, for raters with 5, 10 or 20 known ratings."),
    Kind.FUSION: _("The error in predicted stars of an RBM, of TF-IDF, and of the two fused."),
}

# What an experiment needs besides ratings, for when it has no results.
NEEDS = dict.fromkeys(
    GROUPS["diaries"],
    _(
        "It needs members who have 20 dated ratings before a New Year, and three films that they"
        " liked in the year after it."
    ),
) | {Kind.ONE_DATE: _("It needs ratings that have dates.")}

# What the experiments that vary something vary.
SETTINGS = {Kind.SPARSITY: _("Ratings kept (%)"), Kind.FEW_RATINGS: _("Known ratings")}

METRICS = {
    "ndcg": "nDCG",
    "precision": _("Precision"),
    "recall": _("Recall"),
    "f": "F",
    "coverage": _("Coverage"),
    "novelty": _("Novelty"),
    "diversity": _("Diversity"),
    "mae": "MAE",
    "rmse": "RMSE",
    "auc": "AUC",
}
METRIC_NOTES = {
    "ndcg": _("How near the top the hidden films rated 4 or more come. 1 is a perfect list."),
    "precision": _("The share of the list that the rater gave 4 stars or more."),
    "recall": _("The share of the rater’s hidden films rated 4 or more that are on the list."),
    "f": _("Precision and recall in one figure: their harmonic mean."),
    "coverage": _("The share of the catalogue that is on somebody’s list."),
    "novelty": _("How little known the films are. One more means half as many raters."),
    "diversity": _("How unlike each other the films on a list are, from 0 to 1."),
    "mae": _("The mean error of the predicted stars."),
    "rmse": _("The error of the predicted stars, with large misses counting for more."),
    "auc": _("How often a liked film scores above a disliked one. 0.5 is chance."),
}
LOWER_IS_BETTER = {"mae", "rmse"}
