import numpy as np

from tests.engine.sites import histories_of


def camps(count, films_a_camp, raters=150):
    """Rater r loves most films of camp r % count, and dislikes a few of the others."""
    draw = np.random.default_rng(0).random((raters, count * films_a_camp))
    loved = np.arange(raters)[:, None] % count == np.arange(draw.shape[1]) // films_a_camp
    return histories_of(np.where(loved, 5 * (draw < 0.7), 2 * (draw < 0.1)))
