import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("DEADHEAT_FULL_TESTS"):
        pytest.skip("runs in the full tests")


def require(present, what):
    """Skip without `what`, except in the full run, where nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("DEADHEAT_FULL_TESTS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    """The folder of real results and reference values beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    require((folder / "data").is_dir(), "../shared")
    return folder


@pytest.fixture(scope="session")
def library():
    """`library("arch")` imports an optional library."""

    def load(name):
        require(importlib.util.find_spec(name.split(".")[0]), name)
        return importlib.import_module(name)

    return load


@pytest.fixture(scope="session")
def program():
    """`program("pdflatex")` gives the path of an optional program."""

    def find(name):
        require(shutil.which(name), name)
        return shutil.which(name)

    return find


@pytest.fixture
def cli(tmp_path):
    """Run `deadheat` in its own process, inside the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "deadheat", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def browser(library, program):
    path = program("chromium")
    with library("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Open an HTML file offline; the test fails on a script error or a network request."""
    context = browser.new_context(offline=True)
    problems = []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith("http") and problems.append(r.url))

    def open_(path, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(Path(path).resolve().as_uri())
        return page

    yield open_
    context.close()
    assert not problems
