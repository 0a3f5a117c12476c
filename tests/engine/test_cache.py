import shutil
import subprocess
import sys
from pathlib import Path

import deadheat

LENDER = """
from deadheat.analysis.jit import inlined

@inlined
def constant():
    return {}
"""
BORROWER = """
from deadheat.analysis.jit import kernel
from deadheat.lender import constant

@kernel
def answer():
    return constant()
"""


def test_a_cached_kernel_follows_an_edit_to_a_function_it_imports(tmp_path):
    package = tmp_path / "deadheat"
    (package / "analysis").mkdir(parents=True)
    (package / "__init__.py").touch()
    shutil.copy(Path(deadheat.analysis.__file__).with_name("jit.py"), package / "analysis")
    (package / "borrower.py").write_text(BORROWER)

    def run(value):
        (package / "lender.py").write_text(LENDER.format(value))
        script = "from deadheat.borrower import answer; print(answer())"
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout.strip(), "Compiling" in done.stderr

    assert [run(1), run(1), run(22)] == [("1", True), ("1", False), ("22", True)]
