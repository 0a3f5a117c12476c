"""True skills, in noise SDs behind the best, from the entries, the gap and the prizes."""

from collections.abc import Callable

import numpy as np

FIELDS: dict[str, Callable[[int, float, int], np.ndarray]] = {
    "ladder": lambda n_models, gap, prizes: gap * np.arange(n_models),
    "flat": lambda n_models, gap, prizes: gap * (np.arange(n_models) >= prizes),
}
