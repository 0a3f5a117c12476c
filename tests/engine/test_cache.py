import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from deadheat.analysis.compiled import jit

LENDER = """
from deadheat.analysis.compiled.jit import inlined

@inlined
def constant():
    return {}
"""
BORROWER = """
from deadheat.analysis.compiled.jit import kernel
from deadheat.lender import constant

@kernel
def answer(extra):
    return constant() + extra
"""


@pytest.fixture
def run(tmp_path):
    """Call the kernel in a new process: its answer, and whether it had to be compiled."""
    package = tmp_path / "deadheat"
    (package / "analysis/compiled").mkdir(parents=True)
    (package / "__init__.py").touch()
    for name in ("jit.py", "cache.py", "pipeline.py"):
        shutil.copy(Path(jit.__file__).with_name(name), package / "analysis/compiled")
    (package / "borrower.py").write_text(BORROWER)

    def run_(value=1, argument=0, **environment):
        (package / "lender.py").write_text(LENDER.format(value))
        script = f"from deadheat.borrower import answer; print(answer({argument}))"
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout.strip(), "Compiling" in done.stderr

    return run_


def test_a_cached_kernel_follows_an_edit_to_a_function_it_imports(run):
    assert [run(1), run(1), run(22)] == [("1", True), ("1", False), ("22", True)]


def with_zeros_in_the_code(content):
    start = content.index(b"\x7fELF") + 40 if b"\x7fELF" in content else len(content) // 2
    return content[:start] + bytes(200) + content[start + 200 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbi", lambda content: b""),
        ("*.nbc", lambda content: content[:100]),
        ("*.nbc", with_zeros_in_the_code),
    ],
)
def test_a_damaged_cache_is_rebuilt(run, tmp_path, pattern, damage):
    run()
    [file] = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [("1", True), ("1", False)]


def test_processors_and_signatures_that_compile_at_once_share_no_file(run, tmp_path):
    """Each starts from an empty cache, as it would in a race."""
    names = []
    for other in [{}, {"NUMBA_CPU_NAME": "generic"}, {"argument": 0.5}]:
        assert run(**other)[1]
        names += [file.name for file in tmp_path.rglob("*.nb?")]
        shutil.rmtree(tmp_path / "cache")
    assert len(set(names)) == len(names) == 6
