"""How often Diebold-Mariano rejects a true null at 0.05, against the number of windows.

Two forecasters have the same expected loss. Origins are one period apart, and the error at step
h is the sum of h shocks. Each cell is the worst of four kinds of loss difference.
"""

import numpy as np

from deadheat.analysis.procedures import diebold_mariano as dm

REPLICATIONS = 10_000
ALPHA = 0.05


def errors(rng, n_windows, horizon):
    path = rng.normal(size=(REPLICATIONS, n_windows + horizon)).cumsum(axis=1)
    return (path[:, horizon:] - path[:, :n_windows]) / np.sqrt(horizon)


def differences(rng, n_windows, horizon):
    """Normal; of absolute errors; of squared errors; and skewed, from errors of unlike shapes."""
    first, second = errors(rng, n_windows, horizon), errors(rng, n_windows, horizon)
    yield first
    yield np.abs(first) - np.abs(second)
    yield first**2 - second**2
    yield np.abs(first) - np.sqrt(2 / np.pi) * second**2


def levels(rng, n_windows, horizon):
    """The rejection rates with every window, and with the windows that deadheat keeps."""
    origins = np.arange(n_windows)
    kept = dm.usable_windows(origins, origins + horizon)
    span = dm.span(kept, kept + horizon)
    rates = [
        [(dm.p_value(d, horizon) < ALPHA).mean(), (dm.p_value(d[:, kept], span) < ALPHA).mean()]
        for d in differences(rng, n_windows, horizon)
    ]
    return *np.max(rates, axis=0), len(kept)


def main():
    rng = np.random.default_rng(0)
    print(f"Monte Carlo error about {np.sqrt(0.07 * 0.93 / REPLICATIONS):.4f}")
    print("horizon  windows  all windows  kept  deadheat")
    for horizon in (1, 3, 12):
        for multiple in (4, 10, 20, 30, 50, 100):
            every, thinned, kept = levels(rng, multiple * horizon, horizon)
            shown = f"{thinned:.3f}" if kept >= dm.FEWEST_WINDOWS else f"too few ({thinned:.3f})"
            print(f"{horizon:7} {multiple * horizon:8} {every:12.3f} {kept:5}  {shown}")


if __name__ == "__main__":
    main()
