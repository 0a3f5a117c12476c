"""The pages in Chromium and Firefox: on a narrow screen, by keyboard, and on paper."""

import base64
import os
import subprocess
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import deadheat

pytestmark = pytest.mark.slow
WIDTH = 390
TAB, ENTER, DOWN, RIGHT = "\ue004", "\ue007", "\ue015", "\ue014"
IN_VIEW = """const box = arguments[0].getBoundingClientRect();
return box.left >= 0 && box.right <= innerWidth && box.top > -1 && box.bottom <= innerHeight"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    logs = np.random.default_rng(1).normal(size=(60, 120)) + 0.02 * np.arange(120)
    errors = pd.DataFrame(np.exp(logs), columns=[f"A long name for model {i}" for i in range(120)])
    errors.rename_axis("series").to_csv(folder / "entries.csv")
    results = {
        "compare": deadheat.compare(folder / "entries.csv", alpha=0.1, out=folder / "compare"),
        "audit": deadheat.audit(errors.iloc[:, :20], out=folder / "audit"),
        "sweep": deadheat.sweep(replications=200, out=folder / "sweep"),
        "advise": deadheat.advise(models=3, effect="20%", out=folder / "advise"),
    }
    return folder, results


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request, library, program):
    webdriver = library("selenium.webdriver")
    if request.param == "firefox":
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        options.binary_location = program("firefox-esr")
        service = webdriver.FirefoxService(program("geckodriver"))
        flags = ["--headless"]
    else:
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        options.binary_location = program("chromium")
        service = webdriver.ChromeService(program("chromedriver"))
        flags = ["--headless", "--disable-quic", "--disable-background-networking"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
    for flag in flags:
        options.add_argument(flag)
    with start(options=options, service=service) as browser:
        browser.set_window_size(900, 1000)
        yield browser


@pytest.fixture
def narrow(driver, pages):
    """Opens a page in a frame, since a window cannot be as narrow as a phone."""

    def open_(name):
        frame = pages[0] / "frame.html"
        frame.write_text(f'<iframe src="{name}/report.html" width={WIDTH} height=700></iframe>')
        driver.get(frame.as_uri())
        driver.switch_to.frame(0)
        return lambda selector: driver.find_element("css selector", selector)

    return open_


@pytest.mark.parametrize("name", ["compare", "audit", "sweep", "advise"])
def test_everything_fits_and_has_a_name_of_its_own(driver, narrow, name):
    narrow(name)
    run = driver.execute_script
    assert run("return document.documentElement.scrollWidth") <= WIDTH
    assert run("return [...document.images].every(i => i.width > 250 && i.width <= innerWidth)")
    assert run("return [...document.querySelectorAll('.scroll')].every(e => e.tabIndex === 0)")
    buttons = run(
        "return [...document.querySelectorAll('button')].map(b => b.ariaLabel ?? b.textContent)"
    )
    assert len(set(buttons)) == len(buttons)
    assert run("return document.documentElement.scrollHeight") < 12_000


def test_a_long_table_keeps_its_names_in_view_and_can_be_filtered(driver, narrow):
    find = narrow("compare")
    assert "entries.csv" in find(".about").text and "--alpha 0.1" in find(".about").text
    box = find(".scroll:has(table)")
    driver.execute_script("arguments[0].scrollIntoView()", box)
    name, verdict = box.find_elements("css selector", "tbody td")[:2]
    assert verdict.text == "in" and driver.execute_script(IN_VIEW, verdict)
    driver.execute_script("arguments[0].scrollTo(300, 0)", box)
    assert driver.execute_script(IN_VIEW, name)
    driver.execute_script("arguments[0].scrollTo(0, 2000)", box)
    assert driver.execute_script(IN_VIEW, box.find_element("css selector", "th"))
    find(".filter input").send_keys("MODEL 117", TAB)
    assert driver.switch_to.active_element == box
    assert "model 117" in box.text and "model 116" not in box.text


def test_any_two_models_can_be_compared_by_keyboard(narrow, pages):
    find, result = narrow("compare"), pages[1]["compare"]
    find("#second").send_keys(DOWN, DOWN)
    first, second = result.table["model"][[0, 3]]
    errors = pd.read_csv(pages[0] / "entries.csv")
    wins = 100 * (errors[first] < errors[second]).mean()
    assert f"{first} beats {second} {wins:.1f}% of the time" in find("#pair").text
    assert f"p = {result.p_values().loc[first, second]:.3g}," in find("#pair").text


def test_a_design_can_be_chosen(narrow, pages):
    find = narrow("sweep")
    assert "Each row changes one thing in this design" in find("main").text
    find("#design label:last-child select").send_keys(DOWN)
    chosen = [find(f"#design label:nth-child({i}) select").get_property("value") for i in (1, 2, 3)]
    cell = pages[1]["sweep"].query(
        "n_models == {} and n_series == {} and n_padding == {}".format(*chosen)
    )
    assert chosen[2] == "5"
    assert f"{cell.set_index('measure')['estimate']['n_contenders']:.2f}±" in find("#numbers").text


def test_show_takes_the_focus_to_its_result_and_back(driver, narrow):
    find = narrow("audit")
    before, show = find("#verdict").text, find("#withdrawals tr:nth-child(3) button")
    show.send_keys(ENTER)
    assert driver.switch_to.active_element == find("#verdict")
    assert driver.execute_script(IN_VIEW, find("#verdict")) and find("#verdict").text != before
    find("#back").send_keys(ENTER)
    assert driver.switch_to.active_element == show
    find("#hopeless").send_keys(RIGHT, RIGHT)
    assert find("#hopeless-count").get_property("value") == "2"
    find("#explorer .filter input").send_keys("model 19")
    assert find("#entries").text == "A long name for model 19"
    find("#reset").send_keys(ENTER)
    assert find("#verdict").text == before and "model 18" in find("#entries").text
    headline = find("main > .controls button")
    headline.send_keys(ENTER)
    assert find("#verdict").text != before


def test_the_headline_shows_the_series_that_it_would_drop(narrow, pages):
    find, dropped = narrow("audit"), pages[1]["audit"].verdict["overturn"]["series"]
    find("main > details summary").send_keys(ENTER)
    assert find("main > details").text.splitlines()[1].split(", ") == dropped


@pytest.mark.parametrize("driver", ["chromium"], indirect=True)  # only it can switch the mode on
def test_high_contrast_keeps_the_audits_intervals(driver, pages):
    forced = [{"name": "forced-colors", "value": "active"}]
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": forced})
    driver.get((pages[0] / "audit/report.html").as_uri())
    assert driver.execute_script("return matchMedia('(forced-colors: active)').matches")
    cells = [driver.find_element("css selector", f"#ranking .{c}") for c in ("axis", "lanes")]
    images = [Image.open(BytesIO(cell.screenshot_as_png)).convert("L") for cell in cells]
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    assert all(np.ptp(np.asarray(image)) > 200 for image in images)


def printed(driver, path, *command):
    driver.get(path.as_uri())
    (pdf := path.with_suffix(".pdf")).write_bytes(base64.b64decode(driver.print_page()))
    return subprocess.check_output([*command[:-1], pdf, *command[-1]])


def test_paper_has_every_column_and_row(driver, pages, program):
    text = printed(
        driver, pages[0] / "sweep/report.html", program("pdftotext"), "-raw", ["-"]
    ).decode()
    last = driver.execute_script(
        "return [...document.querySelectorAll('#cells td:last-child')].map(c => c.textContent)"
    )
    assert len(last) == 60 and all(value in "".join(text.split()) for value in last)


def test_paper_has_the_audits_intervals(driver, pages, program):
    """Browsers leave backgrounds off paper, so the ink is counted with and without the marks."""
    page, blank = (pages[0] / "audit" / name for name in ("report.html", "blank.html"))
    hidden = "#ranking span { visibility: hidden }</style>"
    blank.write_text(page.read_text("utf-8").replace("</style>", hidden), "utf-8")
    light = [
        np.frombuffer(
            printed(driver, path, program("pdftoppm"), "-gray", "-r", "50", []), np.uint8
        ).sum()
        for path in (page, blank)
    ]
    assert light[1] > light[0] + 50_000
