"""Writing a command's `--out` folder without harming what is already there."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from deadheat.analysis.errors import InputError

MANIFEST = ".deadheat.json"


def own_files(out: Path, command: str) -> set[str]:
    """The files that an earlier `command` wrote to `out`; another command's folder is refused."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder for the output.")
    if not (out / MANIFEST).exists():
        return set()
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        owner, files = manifest["command"], set(manifest["files"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{out / MANIFEST} is damaged. Choose another folder.") from None
    if owner != command:
        raise InputError(f"{out} holds the output of `deadheat {owner}`. Choose another folder.")
    return files_under(out) & files


def files_under(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def publishing(out: str | Path, command: str) -> Iterator[Path]:
    """Yield an empty folder whose files move to `out` once the block has succeeded.

    They replace what the same command wrote there before, and never any other file.
    """
    out = Path(out)
    earlier = own_files(out, command)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".partial-") as name:
        stage = Path(name)
        yield stage
        written = files_under(stage)
        if taken := sorted(file for file in written - earlier if (out / file).exists()):
            raise InputError(
                f"{out} already holds {', '.join(taken)}, which deadheat did not write. "
                "Choose another folder."
            )
        manifest = {"command": command, "files": sorted(written)}
        (stage / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        for file in earlier - written:
            (out / file).unlink()
        for file in [MANIFEST, *written]:
            (out / file).parent.mkdir(parents=True, exist_ok=True)
            (stage / file).replace(out / file)
