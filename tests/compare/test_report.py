import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.app.rendering.tables import to_latex

NAMES = [
    "<script>alert(1)</script>",
    "=SUM(A1) & 50%",
    r"$x_1$ \input{a} #2 ~^",
    "[bold]a|b :smile: --c",
    "θ-Prévision 模型",
    "Exponential smoothing (damped additive trend, multiplicative season)",
]


@pytest.fixture(scope="module")
def out(field, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    deadheat.compare(field(NAMES), procedures="confidence_set,wilcoxon,anom", out=folder)
    return folder


@pytest.mark.parametrize("width", [1200, 360])
def test_the_report_in_a_browser(out, open_page, width):
    page = open_page(out / "report.html", width)
    assert set(NAMES) <= set(page.locator("td").all_inner_texts())
    assert page.locator("script").count() == 2  # the page's own, and its data
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth && image.width)")
    assert len(widths) == len(list(out.glob("figures/*.svg"))) == 14
    assert min(widths) > 300 and max(widths) <= width


def test_names_stay_text_in_figures(out):
    for path in out.glob("figures/*.svg"):
        text = " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())
        assert all(name in text for name in NAMES), path.name


def test_names_stay_text_in_tables(out):
    expected = {name.replace("=", "'=") for name in NAMES}
    for path in out.glob("tables/*.csv"):
        assert set(pd.read_csv(path)["model"]) == expected
    assert set(pd.read_csv(out / "tables" / "nemenyi-p-values.csv")) == {"model", *expected}
    markdown = (out / "tables" / "ranking.md").read_text("utf-8")
    assert "<" not in markdown
    assert len({line.replace(r"\|", "").count("|") for line in markdown.splitlines()}) == 1


def test_the_latex_compiles(out, field, program, tmp_path):
    tables = [path.read_text("utf-8") for path in out.glob("tables/*.tex")]
    tables.append(to_latex(pd.DataFrame({"[a]": ["*b", "[c]"], "d": ["1", "2"]})))
    tables.append(to_latex(deadheat.compare(field(120), procedures="nemenyi").shown))
    body = "\n\n".join(tables)
    source = f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-1000:]
    assert len(tables) == 4
    assert b"Overfull \\vbox" not in done.stdout


def test_the_notebook_view_escapes_names(field):
    assert "<script>" not in deadheat.compare(field(NAMES))._repr_html_()


def test_a_large_field_draws_only_its_best(field, tmp_path):
    deadheat.compare(field(160, gap=0.01), procedures="nemenyi", out=tmp_path)
    assert {path.stem for path in tmp_path.glob("figures/*")} == {"verdict", "ranking"}
    assert len(pd.read_csv(tmp_path / "tables" / "ranking.csv")) == 160


def test_the_terminal_leads_with_the_answer(cli, field):
    table = field(NAMES)
    done = cli("compare", "-", input=table.to_csv(sep=";", decimal=","), encoding="utf-8")
    assert done.stdout.startswith(np.log(table).mean().idxmin())
    assert all(done.stdout.count(f" {name}  ") == 2 for name in NAMES)


def test_json_is_the_only_output(cli, cases):
    flags = "--json --procedure wilcoxon_holm --procedure t_holm --procedure sign_holm --alpha 0.1"
    found = json.loads(cli("compare", cases / "inf.csv", *flags.split()).stdout)
    for procedure in ("nemenyi", "wilcoxon_holm", "t_holm", "sign_holm"):
        assert {"groups", "contenders", "p_values"} <= set(found[procedure])
    assert found["confidence_set"]["contenders"]
    assert found["anom"]["lower"] < 2.5 < found["anom"]["upper"]
    assert None in found["means"].values()


def test_bad_input_exits_with_2(cli, cases):
    done = cli("compare", cases / "missing-cells.csv", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--missing drop-series" in done.stderr and "Traceback" not in done.stderr


def test_a_rank_verdict_loads_no_plotting_or_compiler(cases):
    script = (
        "import sys, deadheat; deadheat.compare(sys.argv[1], procedures='nemenyi').print();"
        "sys.exit(' '.join({'matplotlib', 'numba', 'scipy.stats'} & set(sys.modules)) or 0)"
    )
    command = [sys.executable, "-c", script, cases / "k25.csv"]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0, done.stderr
