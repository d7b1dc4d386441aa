"""The hybrid model's settings, for training, tuning, scoring and the built-in weights alike.

The built-in weights were learned under these defaults. After changing one, learn them again with
benchmarks/accuracy_defaults.py. A *damping* of n shrinks an estimate as if n more cases were zero.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from filtering.engine.core.data import Action

# These set the width of a film's vector, so they are the same for every config.
AUDIENCE_FACTORS = 32
RATING_FACTORS = 16
CROWD_STARS = 16
CROWD_TASTES = 64
CATEGORIES = 64  # The commonest genres, keywords and countries get a dense column each.


class FeedbackConfig(NamedTuple):
    """What a rating or another action counts for."""

    pivot_stars: float = 2.0  # A film with more stars draws similar films up, and others down.
    # An unrated film counts as `pivot_stars` plus the stars of its actions, within the range.
    action_stars: Mapping[Action, float] = {
        Action.VIEWING: 1.25,
        Action.SEEN: 1.0,
        Action.WATCHLIST: 0.25,
        Action.HEART: 2.0,
        Action.PRAISE: 0.75,
        Action.CRITICISM: -1.5,
    }
    implied_range: tuple[float, float] = (1.5, 4.5)
    heart_bonus: float = 0.5  # the stars that a heart adds to a rating


class ProfileConfig(NamedTuple):
    """How a member's history is summed up."""

    memory_floor: float = 0.3  # A like fades by e each year, but keeps this share of its weight.
    recent_films: float = 20.0  # "Recent" weights fall by e over so many later films,
    latest_films: float = 4.0  # and "latest" weights over so many,
    latest_floor: float = 0.1  # until they are below this.
    # What a dislike counts against a film's people, and against its neighbours. A like counts 1.
    disliked_links: float = 0.3
    disliked_neighbours: float = 0.1
    # `newness` and `trend` count half for a member who was last active this many days ago.
    newness_days: float = 2000
    trend_days: float = 45
    # Added to both the observed and the expected likes in a lift.
    category_smoothing: float = 1
    link_smoothing: float = 0.5
    acclaim_damping: float = 3
    factor_damping: int = 10
    # Switching a feature off counts −1. Devotion to one starts when `least_share` of the likes
    # have it, and grows to devotion · log(commonest / its usual share, at least `rarest`).
    devotion: float = 0.5
    least_share: float = 0.6
    devotion_damping: float = 1.5  # in likes
    devoted_lengths: tuple[int, int] = (40, 200)  # It fades away between these numbers of likes.
    commonest: float = 0.25
    rarest: float = 0.003
    # Aversion counts −scale · (dislikes / (dislikes + like_weight · likes + damping)) ** power.
    aversion_scale: float = 7.5
    aversion_like_weight: float = 2
    aversion_damping: float = 1.5
    aversion_power: int = 4


class FactsConfig(NamedTuple):
    """How a film's year, outside votes and outside average (0 to 10) are read."""

    newness_decay: float = 1.5  # a year
    era_width: float = 0.46  # in log years, which tells recent films apart more finely
    typical_average: float = 7.0  # Acclaim is 0 here.
    stars_per_point: float = 0.45  # what a point of the average is worth on this site
    # What is assumed of a film without votes. One with only a title gets a tenth of the votes.
    obscure_votes: float = 300
    obscure_average: float = 6.4
    average_damping: float = 2500  # in votes, towards `obscure_average`
    early_damping: float = 25_000  # more for the newest films, whose first voters are their fans
    # Such a film gains this many votes times the share of the site that has seen it.
    implied_votes: float = 1e6
    implied_damping: int = 500
    exposure_power: float = 0.8  # By fame alone, viewings would go with this power of the votes.


class CollaborativeConfig(NamedTuple):
    """Biases, trends and latent factors."""

    member_damping: int = 4
    film_damping: int = 6
    trend_days: float = 21  # A like fades by e over so many days.
    # Before each SVD, members and films are scaled by (ratings + damping) ** -power.
    audience_balance: tuple[float, int] = (0.35, 4)  # power, damping
    rating_balance: tuple[float, int] = (0.25, 20)
    audience_damping: float = 3
    rating_damping: int = 15


class NeighbourConfig(NamedTuple):
    """The film-to-film weights: EASE and sequence."""

    # The head, which gets these weights, is the most rated films that hold `head_share` of the
    # ratings. It is cut to `weights_per_rating`, past which EASE learns next to nothing.
    head_range: tuple[int, int] = (1024, 4096)
    head_share: float = 0.97
    weights_per_rating: int = 40
    stars_power: float = 1.25
    activity_power: float = 0.25  # Heavy raters are scaled down by this power of their ratings.
    ridge: float = 4.2  # times the square root of the number of raters
    ridge_by_popularity: float = 0.35  # the share of the ridge that grows with a film's ratings
    kept: int = 200  # the entries for each film in sequence
    sequence_window: int = 12  # in places of a history
    sequence_decay: float = 10.0
    sequence_damping: int = 10
    most_tied: int = 8  # More ratings than this with one time are an import, which shows no order.


class DistillingConfig(NamedTuple):
    """How a crowd's ratings become a row for each film."""

    half_life: float = 4  # A rater counts half for each so many years since their last rating,
    least_weight: float = 0.05  # down to this.
    most_ratings: int = 3_000_000  # The vectors are learned from a sample of raters this large,
    fewest_ratings: int = 20  # in which those with fewer ratings come last.
    mean_damping: int = 20
    rounds: int = 5
    ridge: float = 7
    like_damping: int = 10
    taste_power: float = 0.25  # of each direction's singular value


class CrowdConfig(NamedTuple):
    """How a crowd's rows are used."""

    damping: float = 25  # in ratings, towards the guess from a film's facts
    least_coverage: float = 0.5  # A crowd that knows less of what people watch is left unused.


class GuessConfig(NamedTuple):
    """How numbers are guessed for a film that has no ratings."""

    ridge: float = 3
    plot_scale: float = 0.5
    youngest: int = 4  # In the guess, a newer film counts as this many years old.
    link_damping: float = 1.5
    link_share: float = 0.7


class Penalty(NamedTuple):
    """How firmly weights are held, roughly in hits."""

    strength: float  # at the prior
    smoothing: float  # to the same signal's weights at the neighbouring lengths


class WeightsConfig(NamedTuple):
    """How the signals' weights are learned."""

    # Each signal has a weight for a history of each of these lengths, and is interpolated between.
    lengths: tuple[int, ...] = (5, 40, 320)
    # The least weight at each length, and 0 for a signal that is not here. People go on watching
    # kinds of film that they rate badly, so without floors a fit can turn a dislike into a pick.
    floors: Mapping[str, tuple[float, ...]] = {
        "fame": (0.1, 0.1, 0.1),
        "mean_rating": (0.1, 0.1, 0.1),
        "trend": (0.25, 0.25, 0.25),
        "niche": (-math.inf, -math.inf, -math.inf),
        "acclaim": (-math.inf, -math.inf, -math.inf),
        "genre": (0.1, 0.1, 0.1),
        "director": (0.1, 0.1, 0.1),
        "other_links": (0.1, 0.1, 0.1),
        "ease": (0.1, 0.1, 0.1),
    }
    newcomer_floors: Mapping[str, tuple[float, ...]] = {
        "genre": (1.2, 0.5, 0.1),
        "country": (1.2, 0.5, 0),
        "director": (0.8, 0.5, 0.1),
        "other_links": (0.6, 0.1, 0.1),
        "crowd_tastes": (1.0, 0.5, 0.1),
    }
    fixed: Mapping[str, float] = {"firm_categories": 4, "firm_links": 4}
    # Fitted to diaries, half of a top 20 would be the newest films, which few people want.
    newness_share: float = 0.8
    rank_discount: float = 0.2  # A candidate this far down the list counts half in the loss.
    built_in_penalty: Penalty = Penalty(strength=3, smoothing=20)
    tuning_penalty: Penalty = Penalty(strength=15, smoothing=30)
    candidates: int = 150  # for each person, in tuning
    most_ratings: int = 1_200_000  # A larger site is tuned on a sample of its raters.
    # A site passes from one kind to another over these shares: of its ratings that are of films
    # with outside votes, and of its films that have ratings.
    voted_range: tuple[float, float] = (0, 0.5)
    rated_range: tuple[float, float] = (0.45, 0.7)
    # With fewer people to test on, a site keeps the built-in weights. Those learned from real
    # diaries take more evidence to overrule than those learned from MovieLens.
    fewest_people: Mapping[str, int] = {
        "with_crowd": 200,
        "with_votes": 200,
        "mostly_unrated": 200,
        "mostly_rated": 40,
    }


class StarsConfig(NamedTuple):
    """Predicted stars. Variances are in stars squared."""

    bias_variance: float = 0.2  # the prior on a member's bias
    prior_variances: Mapping[str, float] = {  # and on their coefficients for each group of columns
        "audience": 1.6,
        "rating_factors": 2.0,
        "crowd_stars": 1.5,
        "crowd_tastes": 0.05,
        "categories": 0.025,
        "eras": 0.03,
        "mean_rating": 0.05,
        "fame": 0.01,
    }
    noise: float = 0.6  # the variance of a usual member's stars around the best prediction
    noise_damping: int = 12  # A member's own noise takes over at about this many ratings.
    # The variance of an unrated film's mean, with and without an outside average, and the number
    # of ratings that halves it.
    film_variances: tuple[float, float] = (0.12, 0.5)
    film_damping: float = 2
    factor_damping: int = 50  # in raters of the film
    ceiling: float = 0.25  # A prediction bends towards five stars over about this much.
    inflation: float = 1.1  # Ratings that were trained on look more predictable than new ones.


class SimilarConfig(NamedTuple):
    """What each thing that two films share adds to their similarity."""

    kinds: Mapping[str, float] = {
        "genre": 1.0,
        "keyword": 1.0,
        "country": 0.55,
        "director": 0.45,
        "writer": 0.25,
        "cast": 0.6,
        "studio": 0.2,
        "series": 0.6,
        "language": 0.1,
        "word": 1.5,
        "phrase": 1.2,
        "decade": 0.0,
    }
    plot: float = 2.0
    words_beside_plot: float = 0.3  # the share of "word" that is left once plots are encoded
    crowd: float = 1.2
    era: float = 0.5
    audience: float = 0.7
    ease: float = 0.5
    # Of two films that are equally alike, the better known and better liked is the more useful.
    fame: float = 0.06
    rating: float = 0.1
    damping: int = 10  # in raters, since few of them give a film an audience by chance


class ReasonsConfig(NamedTuple):
    """What it takes for a reason to be given."""

    most_personal: int = 2
    least_feature_part: float = 0.1  # of a score
    # A film is cited for its EASE weight only if both films have enough raters, and their
    # audiences and their genres each have this cosine.
    least_neighbour_part: float = 0.01
    fewest_raters: int = 5
    least_cosine: float = 0.55
    least_likeness: float = 1.3  # to cite a film that is only alike; see `SimilarConfig`
    most_uses: int = 3  # of one film on a page, or more for a member with few to cite
    # A feature is cited only for so many liked films, which are this share of those that have it.
    liked_feature: tuple[int, float] = (3, 0.6)
    least_value: float = 0.4  # A co-producing country, or one genre of seven, counts for less.
    least_newness: float = 0.2  # A film of the year before the newest passes.
    acclaimed_average: float = 7.4
    well_known_votes: int = 100_000
    trending_likes: float = 1.5
    well_liked: tuple[int, float] = (2, 0.6)  # likes, and their share of the film's ratings


class HybridConfig(NamedTuple):
    feedback: FeedbackConfig = FeedbackConfig()
    profile: ProfileConfig = ProfileConfig()
    facts: FactsConfig = FactsConfig()
    collaborative: CollaborativeConfig = CollaborativeConfig()
    neighbours: NeighbourConfig = NeighbourConfig()
    crowd: CrowdConfig = CrowdConfig()
    guess: GuessConfig = GuessConfig()
    weights: WeightsConfig = WeightsConfig()
    stars: StarsConfig = StarsConfig()
    similar: SimilarConfig = SimilarConfig()
    reasons: ReasonsConfig = ReasonsConfig()
