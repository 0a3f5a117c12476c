import json
import shutil
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deadheat
from deadheat.app.sweep import figures
from deadheat.app.sweep.report import report_files
from deadheat.app.sweep.request import compose_sweep
from deadheat.app.sweep.slices import Slices
from deadheat.app.sweep.summary import findings
from deadheat.simulate.batches import simulate
from deadheat.simulate.results import combined, design_rows

STORED = Path(__file__).with_name("format_1")
STORED_SETTINGS = {"n_models": [3, 5], "n_series": 30, "n_padding": [0, 2], "replications": 200}
STORED_SETTINGS["population"] = ["normal", "m3_like"]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_a_run_of_format_1_opens_whole():
    pd.testing.assert_frame_equal(deadheat.report(STORED), pd.read_csv(STORED / "results.csv"))


def test_a_run_of_format_1_extends(stored, quick_runs):
    longer = STORED_SETTINGS | {"replications": 300}
    pd.testing.assert_frame_equal(deadheat.sweep(**longer, out=stored), deadheat.sweep(**longer))


def test_a_run_whose_procedure_has_changed_opens_but_is_not_extended(tmp_path, quick_runs):
    settings = {"procedures": "confidence_set", "n_models": 3, "n_series": 20, "out": tmp_path}
    rows = deadheat.sweep(**settings, replications=100)
    manifest = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"engine": 1}))
    pd.testing.assert_frame_equal(deadheat.report(tmp_path), rows)
    with pytest.raises(deadheat.InputError, match="another version"):
        deadheat.sweep(**settings, replications=200)


def test_the_engine_still_draws_what_it_stored():
    """If this fails on purpose, raise `ENGINE`: old and new blocks must not be mixed."""
    fresh = deadheat.sweep(**STORED_SETTINGS).query(
        "measure not in ['evaluations', 'podium_right']"
    )
    pd.testing.assert_frame_equal(fresh.reset_index(drop=True), deadheat.report(STORED))


def test_a_run_of_format_1_resumes_from_its_own_blocks(stored, monkeypatch):
    fresh = deadheat.sweep(**STORED_SETTINGS)
    (stored / "results.csv").unlink()
    monkeypatch.delattr("deadheat.app.sweep.blocks.simulate")
    pd.testing.assert_frame_equal(deadheat.sweep(**STORED_SETTINGS, out=stored), fresh)


def test_formats_extend_and_merge_with_a_run_of_format_1(stored, tmp_path):
    settings = {"format": ["stages", "public_private"], "clusters": {"size": 2}, "n_series": 30}
    settings |= {"n_models": 3, "n_padding": 0}
    deadheat.sweep(**settings, replications=100, out=tmp_path / "new")
    longer = deadheat.sweep(**settings, replications=300, out=tmp_path / "new")
    pd.testing.assert_frame_equal(longer, deadheat.sweep(**settings, replications=300))
    merged = deadheat.report(stored, tmp_path / "new", out=tmp_path / "all")
    assert len(merged) == len(longer) + len(deadheat.report(stored))
    kinds = set(merged[["format", "clusters.size"]].itertuples(index=False, name=None))
    assert kinds == {("single", 1), ("stages", 2), ("public_private", 2)}


def test_a_newer_format_is_refused(stored):
    (stored / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(deadheat.InputError, match="newer deadheat"):
        deadheat.report(stored)


def test_a_folder_without_a_run_is_named(tmp_path):
    with pytest.raises(deadheat.InputError, match="not a sweep's folder"):
        deadheat.report(tmp_path)


def test_merged_runs_hold_each_cell_once_at_its_best(stored, tmp_path, quick_runs):
    more = {"n_models": [5, 8], "n_series": 30, "n_padding": 0, "replications": 300}
    deadheat.sweep(**more, out=tmp_path / "more")
    deadheat.sweep(**more, alpha=0.1, out=tmp_path / "loose")
    merged = deadheat.report(stored, tmp_path / "more", tmp_path / "loose", out=tmp_path / "all")
    cells = merged.query("measure == 'n_groups' and population == 'normal' and n_padding == 0")
    assert sorted(cells[["alpha", "n_models", "replications"]].values.tolist()) == [
        [0.05, 3, 200],
        [0.05, 5, 300],
        [0.05, 8, 300],
        [0.1, 5, 300],
        [0.1, 8, 300],
    ]
    pd.testing.assert_frame_equal(merged, pd.read_csv(tmp_path / "all/results.csv"))


def test_a_merge_never_overwrites_a_run(stored, quick_runs):
    with pytest.raises(deadheat.InputError, match="already holds"):
        deadheat.report(stored, STORED, out=stored)
    assert (stored / "results.csv").read_bytes() == (STORED / "results.csv").read_bytes()


def test_the_command_redraws_a_run_in_place(cli, stored):
    run = cli("report", stored)
    assert "sole winner" in run.stdout
    assert {"by_n_models.svg", "by_n_padding.png", "by_setting.png"} <= {
        path.name for path in (stored / "figures").iterdir()
    }


def test_the_page_stands_alone_and_fits_a_phone(tmp_path, open_page):
    name = "<b>a&b</b> $x$"
    typed = ["population=m3_like", "replications=50", "n_padding=0", "n_series=[20,50]"]
    deadheat.sweep(*typed, **{"population.name": name}, out=tmp_path)
    page = open_page(tmp_path / "report.html", width=380)
    assert name in page.inner_text("body")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_findings_name_the_cost_of_counting_windows_as_series():
    results = deadheat.sweep(experiment="windows", n_series=50, replications=400)
    *_, by_setting, claims = findings(Slices(results))
    assert by_setting.startswith("With 8 windows it runs")
    worst = results.query("measure == 'false_claim'")["estimate"].max()
    assert worst > 0.5
    assert f"{worst:.3f}" in claims and claims.endswith("count_as_series=True.")


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True)


STUDIES = st.fixed_dictionaries(
    {
        "padding": some("hopeless", "clones"),
        "gap": some(0, 0.1, 0.5),
        "n_models": some(2, 3, 7),
        "n_series": some(5, 20),
        "n_padding": some(0, 1, 4),
        "n_windows": some(1, 3),
        "windows.count_as_series": st.booleans(),
        "procedures": some("nemenyi", "anom"),
    }
)


@settings(max_examples=12)
@given(st.lists(STUDIES, min_size=2, max_size=3))
def test_any_runs_merge_into_a_report(studies):
    designs = [
        design
        for study in studies
        for design in compose_sweep((), study | {"replications": 4}).designs.values()
    ]
    rows = combined([design_rows(design, simulate(design, range(4))) for design in designs])
    with patch.object(figures, "images", lambda figure: {"svg": b""}):
        files = report_files(rows)
    assert len(pd.read_csv(BytesIO(files["results.csv"]))) == len(rows)
    assert b"<img" in files["report.html"] and b"nan" not in files["report.html"].split()


@pytest.mark.parametrize(
    "settings",
    [
        {"n_models": [3, 4, 5, 6, 7], "n_series": [20, 30]},
        {"n_models": 3, "n_series": [100, 1_000_000], "format": "stages", "gap": 0},
        {"n_series": [20, 30], "n_models": 3, "population": ["heavy_tails", "unequal_noise"]},
    ],
)
def test_the_parts_of_a_figure_of_curves_fit_and_do_not_overlap(settings):
    results = deadheat.sweep(**settings, n_padding=0, replications=16)
    figure, _ = figures._curves(Slices(results), "n_series")
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends, *figure.texts)]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
