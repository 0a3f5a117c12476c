import os
import subprocess
import sys
import threading
import tracemalloc
from functools import partial

import pandas as pd
import pytest

import deadheat
from deadheat.analysis.procedures.confidence_set import SetVerdict
from deadheat.analysis.threads import on_threads
from deadheat.app.sweep.request import compose_sweep
from deadheat.simulate import batches


@pytest.mark.parametrize("population", ["normal", "m3_like"])
@pytest.mark.parametrize("padding", ["hopeless", "weak", "clones"])
@pytest.mark.parametrize("n_padding", [0, 3])
def test_a_cell_is_the_same_in_any_grid(population, padding, n_padding):
    settings = {"population": population, "padding": padding, "replications": 700}
    alone = deadheat.sweep(n_models=5, n_series=37, n_padding=n_padding, **settings)
    grid = deadheat.sweep(
        n_models=[2, 5, 28], n_series=[9, 37, 70], n_padding=[0, 3, 8], gap=[0.1, 0.2], **settings
    )
    inside = grid.query(
        "n_models == 5 and n_series == 37 and n_padding == @n_padding and gap == 0.2"
    )
    pd.testing.assert_frame_equal(alone, inside.reset_index(drop=True), check_exact=True)


def test_threads_and_batch_size_change_nothing(monkeypatch):
    settings = {"population": "m3_like", "n_series": [20, 50], "replications": 1500}
    serial = deadheat.sweep(threads=1, **settings)
    monkeypatch.setattr(batches, "_MOST_REPLICATIONS", 48)
    pd.testing.assert_frame_equal(serial, deadheat.sweep(threads=4, **settings), check_exact=True)


def test_the_seed_matters():
    first, second = (deadheat.sweep(replications=50, seed=seed) for seed in (0, 1))
    assert not first.equals(second)


def test_memory_does_not_grow_with_replications():
    def peak(replications):
        tracemalloc.start()
        deadheat.sweep(n_models=5, n_series=10, n_padding=0, replications=replications, threads=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(3_000_000) < 1.2 * peak(100_000)


@pytest.mark.slow
@pytest.mark.parametrize("features", ["", "+avx512f,+avx512vbmi2"], ids=["portable", "avx512"])
def test_the_kernels_written_for_other_processors_give_the_same_numbers(tmp_path, features):
    """Their code is compiled for this processor, so it runs whatever this one has."""
    settings = {"population": ["normal", "m3_like"], "n_series": [50, 111], "replications": 500}
    settings["procedures"] = ["nemenyi", "sign_holm"]
    script = f"""
from numba.core import codegen
real, codegen.get_host_cpu_features = codegen.get_host_cpu_features, lambda: {features!r}
import deadheat.analysis.compiled.simd
codegen.get_host_cpu_features = real
print(deadheat.sweep(**{settings}).to_csv(), end="")
"""
    apart = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], env=apart, capture_output=True, text=True)
    assert run.stdout == deadheat.sweep(**settings).to_csv(), run.stderr
    assert run.stderr.count("Compiling") == 1


def test_two_threads_find_their_confidence_sets_at_once(monkeypatch):
    """Each waits for the other, which it could not do if they took turns."""
    both, find = threading.Barrier(2, timeout=20), SetVerdict._p_values

    def together(verdict, alpha):
        both.wait()
        return find(verdict, alpha)

    monkeypatch.setattr(SetVerdict, "_p_values", together)
    settings = ("n_models=3", "n_series=20", "n_padding=0", "procedures=confidence_set")
    [design] = compose_sweep(settings, {}).designs.values()
    first, second = (
        sums for _, sums in on_threads(partial(batches.simulate, design), [range(16)] * 2, 2)
    )
    assert first.any() and (first == second).all()
