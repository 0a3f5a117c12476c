from importlib.metadata import version

import pytest

import deadheat
from deadheat.output import MANIFEST


def test_a_command_replaces_its_own_files_and_no_others(tmp_path):
    deadheat.example(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "errors.csv").write_text("stale")
    deadheat.example(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "errors.csv").read_text().startswith("series,")


@pytest.mark.parametrize(
    ("name", "message"), [("errors.csv", "did not write"), (MANIFEST, "is damaged")]
)
def test_a_folder_that_is_not_plainly_ours_is_left_alone(tmp_path, name, message):
    (tmp_path / name).write_text("{")
    with pytest.raises(deadheat.InputError, match=message):
        deadheat.example(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{")]


def test_the_version_is_printed(cli):
    assert cli("--version").stdout == f"deadheat {version('deadheat')}\n"
