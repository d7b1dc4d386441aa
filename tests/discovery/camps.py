import numpy as np
from scipy import sparse


def camps(count, films_a_camp, raters=150):
    """Raters × films of stars. Rater r loves most films of camp r % count, and few others."""
    draw = np.random.default_rng(0).random((raters, count * films_a_camp))
    loved = np.arange(raters)[:, None] % count == np.arange(draw.shape[1]) // films_a_camp
    return sparse.csr_array(np.where(loved, 5.0 * (draw < 0.7), 2.0 * (draw < 0.1)))
