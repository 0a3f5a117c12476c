import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import deadheat
from deadheat.analysis.figures.ranks import VIEWS

LONG = [
    f"Exponential smoothing {i} (damped additive trend, $multiplicative$ season)" for i in "abc"
]
EVERY_VIEW = [*VIEWS, "skill", "pairwise", "sign_holm-pairwise"]


def bars(ax):
    return [bar for c in ax.collections if c.get_gid() == "groups" for bar in c.get_segments()]


def assert_no_pair_differs(result, members, procedure="nemenyi"):
    assert (result.p_values(procedure).to_numpy()[np.ix_(members, members)] >= 0.05).all()


@pytest.mark.parametrize("name", ["overlapping-groups.csv", "k25.csv", "same-order-everywhere.csv"])
def test_bars_are_the_groups_and_join_no_models_that_differ(cases, name):
    result = deadheat.compare(cases / name, procedures="nemenyi")
    names, ranks = result.mean_ranks.index, result.mean_ranks.to_numpy()
    places = {"ranking": (1, np.arange(len(names))), "demsar": (0, ranks)}
    for view, (axis, positions) in places.items():
        spans = [sorted(bar[:, axis]) for bar in bars(result.plot(view))]
        covered = [np.flatnonzero((positions >= a) & (positions <= b)) for a, b in spans]
        assert [list(names[c]) for c in covered] == [g for g in result.groups() if len(g) > 1]
        for members in covered:
            assert_no_pair_differs(result, members)


def test_lines_skip_a_model_outside_the_group(cases):
    result = deadheat.compare(cases / "noncontiguous-wilcoxon.csv", procedures="wilcoxon")
    lines = bars(result.plot("wilcoxon_holm-groups"))
    assert len(lines) == 4
    for (_, first), (_, last) in lines:
        assert_no_pair_differs(result, np.arange(int(first), int(last) + 1), "wilcoxon_holm")


@pytest.mark.parametrize(
    "models",
    [2, LONG, *(pytest.param(k, marks=pytest.mark.slow) for k in (22, 120))],
    ids=["2", "long", "22", "120"],
)
def test_every_name_is_whole_and_clear_of_the_others(field, models):
    table = field(models, gap=0.02)
    result = deadheat.compare(table, procedures="sign")
    for view in EVERY_VIEW:
        ax = result.plot(view)
        FigureCanvasAgg(ax.figure)
        ax.figure.get_layout_engine().execute(ax.figure)
        labels = [label for axes in (ax, *ax.child_axes) for label in axes.get_yticklabels()]
        text = " ".join(label.get_text() for label in labels).replace("\n", " ").replace("\\$", "$")
        assert all(name in text for name in table.columns), view
        boxes = [label.get_window_extent() for label in labels]
        assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes)), view
        drawn, page = ax.get_tightbbox(), ax.figure.bbox.padded(1)
        assert page.contains(*drawn.min) and page.contains(*drawn.max), view


def test_every_view_draws_on_a_given_ax(field):
    result = deadheat.compare(field(4), procedures="sign")
    for view in result.views():
        ax = Figure().add_subplot()
        assert result.plot(view, ax=ax) is ax
        assert ax.get_title("left")
    with pytest.raises(deadheat.InputError, match="demsar"):
        result.plot("pie")
