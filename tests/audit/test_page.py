"""The report's explorer in a real browser, against `compare` on the table that it describes."""

import numpy as np
import pandas as pd
import pytest

import deadheat

NAMES = ["</script><b>x", "a & b", "$x_1$", "=1+1", "007", *(f"model {i}" for i in range(7))]
READ_ROWS = """rows => rows.map(row => ({
    name: row.querySelector('.name').textContent,
    rank: Number(row.querySelector('.rank').textContent),
    contender: row.classList.contains('contender'),
    groups: [...row.querySelectorAll('.bar')].map(bar => bar.dataset.group),
}))"""


@pytest.fixture(scope="module")
def errors():
    noise = np.random.default_rng(3).normal(size=(150, len(NAMES)))
    return pd.DataFrame(np.exp(noise + 0.1 * np.arange(len(NAMES))).round(1), columns=NAMES)


@pytest.fixture(scope="module")
def report(errors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    deadheat.audit(errors, alpha=0.1, out=folder)
    return folder / "report.html"


def shown(page):
    return pd.DataFrame(page.eval_on_selector_all("#ranking tr", READ_ROWS)).set_index("name")


def test_ticks_and_hopeless_entries_give_pythons_verdict(errors, report, open_page):
    page, generator = open_page(report), np.random.default_rng(0)
    for size, hopeless in [(12, 0), (2, 0), (3, 7), (7, 1), (9, 20), (11, 0), (12, 100)]:
        kept = generator.choice(NAMES, size, replace=False).tolist()
        for name in NAMES:
            page.get_by_label(name, exact=True).set_checked(name in kept)
        page.locator("#hopeless").fill(str(hopeless))
        padding = {f"pad {i}": 1e6 + generator.random(len(errors)) for i in range(hopeless)}
        padded = pd.DataFrame({**errors[kept], **padding})
        expected, rows = deadheat.compare(padded, alpha=0.1), shown(page)

        assert rows["rank"].to_dict() == pytest.approx(dict(expected.mean_ranks[kept]), abs=6e-4)
        assert set(rows.index[rows["contender"]]) == set(expected.contenders()) & set(kept)
        assert f"{expected.critical_distance:.3f}" in page.inner_text("#verdict")
        real = {frozenset(group) & set(kept) for group in expected.groups()}
        drawn = rows["groups"].explode().reset_index().groupby("groups")["name"].agg(frozenset)
        assert set(drawn) == {group for group in real if not any(group < g for g in real)}


def test_each_show_button_crowns_its_entry(report, open_page):
    page = open_page(report)
    rows = page.locator("#withdrawals tr:has(button)").all()
    assert len(rows) >= 9
    for row in rows:
        row.get_by_role("button").click()
        assert page.inner_text("#verdict").startswith(
            f"{row.locator('td').first.inner_text()} leads"
        )


def test_an_empty_field_on_a_narrow_screen(report, open_page):
    page = open_page(report, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="All out").click()
    assert page.inner_text("#verdict") == "Tick at least two entries."
    page.get_by_role("button", name="All in").click()
    assert sorted(shown(page).index) == sorted(NAMES)


def test_hopeless_contenders_are_counted(errors, tmp_path, open_page):
    few = errors.iloc[:4, :3]
    deadheat.audit(few, out=tmp_path)
    page = open_page(tmp_path / "report.html")
    for count in (1, 6):
        page.get_by_label("Hopeless entries", exact=True).fill(str(count))
        padded = few.assign(**{f"pad {i}": 1e6 for i in range(count)})
        expected = deadheat.compare(padded, keep=list(padded)).contenders()
        hopeless = sum(name.startswith("pad") for name in expected)
        assert f"among {len(expected)} contenders" in page.inner_text("#verdict")
        assert (f", {hopeless} of them hopeless" in page.inner_text("#verdict")) == bool(hopeless)
    assert hopeless == 6
