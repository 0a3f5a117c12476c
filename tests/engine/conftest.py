import pytest

from deadheat.runs.study import plan


@pytest.fixture(scope="session")
def design():
    """`design(**settings)` is the checked design that `sweep(**settings)` would run."""
    return lambda **settings: next(iter(plan((), settings).designs.values()))
