import numpy as np

from deadheat.analysis.audit.duplicates import near_duplicates


def lognormal(k):
    generator = np.random.default_rng(0)
    return np.exp(generator.normal(size=(200, 1)) + 0.3 * generator.normal(size=(200, k)))


def test_finds_exact_and_near_copies():
    errors = lognormal(8)
    errors[:, 5] = errors[:, 0]
    errors[:, [3, 7]] = errors[:, [1]] * np.random.default_rng(1).normal(1, 0.005, (200, 2))
    assert near_duplicates(errors, 0.03) == [[0, 5], [1, 3, 7]]
    assert near_duplicates(errors, 0.0) == [[0, 5]]


def test_finds_copies_that_make_up_most_of_the_field():
    errors = lognormal(10)
    errors[:, 2:] = errors[:, [2]] * np.random.default_rng(1).normal(1, 0.002, (200, 8))
    assert near_duplicates(errors, 0.03) == [list(range(2, 10))]


def test_unrelated_entries_are_not_grouped_on_awkward_scales():
    generator = np.random.default_rng(0)
    crowded = generator.normal(0.95, 0.003, (200, 6))
    mostly_zero = (generator.random((200, 6)) < 0.15).astype(float)
    blown_up = lognormal(4) * [1, 1, 1, 1e9]
    failing = np.where(generator.random((200, 6)) < 0.3, np.inf, lognormal(6))
    for errors in (lognormal(2), lognormal(30), crowded, mostly_zero, blown_up, failing):
        assert near_duplicates(errors, 0.03) == []
