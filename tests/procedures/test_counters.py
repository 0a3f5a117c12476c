import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.analysis.exceptions import InputError
from deadheat.analysis.procedures import confidence_set, paired_t, wilcoxon
from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.simulate.engine.counters import COUNTERS
from deadheat.simulate.populations.noise import Correlated, Normal
from deadheat.simulate.populations.paddings import Clones, Hopeless
from deadheat.simulate.populations.scenario import Cell, Scenario

TIED = Correlated(
    name="tied",
    noise_sd=(1, 2),
    family_sizes=(2,),
    family_correlation=0.8,
    excess_kurtosis=2,
    scale_ratio=3,
    tie_rate=0.1,
)
SCENARIOS = [
    Scenario(Normal(), "ladder", 0.2, Hopeless()),
    Scenario(TIED, "flat", 0.2, Clones(of=2, closeness=0.999, handicap=0.05)),
]
CELLS = [Cell(5, 2), Cell(11, 3, 2), Cell(37, 3, 2), Cell(600, 27), Cell(16_400, 3, 1)]
REPLICATIONS = range(7, 26)


def counted(kind, scenario, cells=CELLS):
    for cell, tally in COUNTERS[kind].count(scenario, cells, 3, REPLICATIONS):
        yield tally, scenario.errors(cell, 3, REPLICATIONS).astype(float)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_wins_match_the_draws(scenario):
    for tally, errors in counted("wins", scenario):
        wins = (errors[..., None] < errors[:, :, None]).sum(axis=1)
        if not scenario.population.can_tie:  # a chance tie goes to the earlier entry
            wins += np.triu((errors[..., None] == errors[:, :, None]).sum(axis=1), 1)
        np.testing.assert_array_equal(tally.wins, wins)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_tables_are_the_draws(scenario):
    for tally, errors in counted("table", scenario):
        np.testing.assert_array_equal(tally.values, errors.swapaxes(1, 2))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_sums_squares_and_bundles_match_the_draws(scenario):
    for tally, errors in counted("flips", scenario):
        np.testing.assert_allclose(tally.sums, errors.sum(axis=1), rtol=1e-5, atol=1e-3)
        apart = ~np.eye(errors.shape[2], dtype=bool)
        squares = np.square(errors[..., None] - errors[:, :, None]).sum(axis=1)
        np.testing.assert_allclose(tally.squares[:, apart], squares[:, apart], rtol=1e-4)
        bundles = [errors[:, first::512].sum(axis=1) for first in range(min(512, tally.n_series))]
        np.testing.assert_allclose(tally.bundles, np.stack(bundles, axis=2), atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "procedure", "part"),
    [("moments", paired_t, "moments"), ("table", wilcoxon, "whole")],
)
def test_a_simulated_table_gets_the_verdict_of_a_real_one(paired, kind, procedure, part):
    for tally, errors in counted(kind, SCENARIOS[0], [Cell(60, 6, 2)]):
        simulated = procedure.judge(tally, 0.05)
        for b, table in enumerate(errors):
            real = procedure.judge(getattr(paired(table, "raw"), part), 0.05)
            np.testing.assert_allclose(simulated.p_values(b), real.p_values(), rtol=1e-3)
            np.testing.assert_array_equal(simulated.contenders[b], real.contenders[0])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_rank_procedures_judge_simulated_and_real_tables_alike(scenario):
    for name in ("nemenyi", "anom", "sign_holm"):
        procedure = PROCEDURES[name]
        for tally, errors in counted(procedure.tally, scenario, [Cell(60, 6, 2)]):
            simulated, truth = procedure.judge(tally, 0.05), np.arange(8)[::-1] // 5
            for b, table in enumerate(errors):
                real = deadheat.compare(table, procedures=[name], higher_is_better=False).verdict(
                    name
                )
                np.testing.assert_allclose(simulated.scores[b], real.scores[0])
                assert simulated.false_claim(truth)[b] == real.false_claim(truth)[0]
                if name != "anom":
                    np.testing.assert_array_equal(simulated.contenders[b], real.contenders[0])


def test_so_does_the_confidence_set_up_to_its_draws(paired):
    for tally, errors in counted("flips", SCENARIOS[1], [Cell(9, 4, 2), Cell(700, 4, 2)]):
        real = [confidence_set.judge(paired(e, "raw").flips(), 0.05).exits[0] for e in errors]
        tolerance = 0.07 if tally.n_series > 10 else 1e-9  # nine series meet every sign pattern
        np.testing.assert_allclose(confidence_set.judge(tally, 0.05).exits, real, atol=tolerance)


def test_totals_are_the_same_to_the_bit_in_any_grid():
    def last(cells):
        *_, (_, tally) = COUNTERS["flips"].count(SCENARIOS[1], cells, 3, REPLICATIONS)
        return tally

    alone = last([Cell(9000, 3)])
    crowded = last([Cell(21, 30), Cell(8192, 4), Cell(8200, 2), Cell(9000, 3)])
    for part in ("sums", "squares", "bundles"):
        np.testing.assert_array_equal(getattr(alone, part), getattr(crowded, part))


def test_a_cell_depends_on_neither_grid_nor_threads():
    shared = {"population": "m3_like", "procedures": list(PROCEDURES), "replications": 700}
    alone = deadheat.sweep(n_models=4, n_series=45, n_padding=2, threads=1, **shared)
    grid = deadheat.sweep(
        n_models=[4, 9], n_series=[20, 45, 530], n_padding=[0, 2, 3], threads=2, **shared
    )
    cell = grid.query("n_models == 4 and n_series == 45 and n_padding == 2")
    pd.testing.assert_frame_equal(cell.reset_index(drop=True), alone, check_exact=True)
    assert set(alone.procedure) == set(PROCEDURES)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"procedures": "wilcoxon_holm", "n_series": 10**6}, "holds each table whole"),
        ({"procedures": "t_holm", "n_models": 1500}, "the limit is 1,000"),
        ({"procedures": "confidence_set", "alpha": 1e-8}, "alpha of at least"),
    ],
)
def test_sizes_past_a_limit_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        deadheat.sweep(**settings)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("alpha", [0.002, 0.05, 0.3])
def test_the_set_at_one_alpha_is_that_of_the_p_values(scenario, alpha):
    cells = [Cell(9, 3), Cell(60, 6, 3), Cell(700, 12)]
    for _, tally in COUNTERS["flips"].count(scenario, cells, 3, range(200)):
        verdict = confidence_set.judge(tally, alpha)
        np.testing.assert_array_equal(verdict.contenders, verdict.exits > alpha)
