"""How often Diebold-Mariano rejects a true null at 0.05, against the number of windows.

Two forecasters have the same expected loss. Origins are one period apart, and the error at step
h is the sum of h shocks. Each cell is the worst of four kinds of loss difference.
"""

import numpy as np
from scipy import signal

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


def rate(p_values):
    return (p_values < ALPHA).mean()


def levels(rng, n_windows, horizon):
    """The rejection rates with every window, and with the windows that deadheat keeps."""
    origins = np.arange(n_windows)
    kept = dm.usable_windows(origins, origins + horizon)
    span = dm.span(kept, kept + horizon)
    rates = [
        [rate(dm.textbook_p_value(d, horizon)), rate(dm.p_value(d[:, kept], span))]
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
    print("\nHorizon 1, absolute errors that follow an AR(1)")
    print("correlation  windows  textbook  deadheat")
    for rho in (0.5, 0.7, 0.9):
        for n in (30, 100):
            shocks = rng.normal(size=(2, REPLICATIONS, 200 + n))
            d = np.subtract(*np.abs(signal.lfilter([1], [1, -rho], shocks)[..., -n:]))
            textbook, ours = rate(dm.textbook_p_value(d, 1)), rate(dm.p_value(d, 1))
            print(f"{rho:11} {n:8} {textbook:9.3f} {ours:9.3f}")


if __name__ == "__main__":
    main()
