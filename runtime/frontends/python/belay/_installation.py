"""Finds the rest of Belay, and runs its commands for a package that pip has installed."""

import functools
import os
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NoReturn

# Links are not followed, since in a build tree this file is one.
_PACKAGE = Path(os.path.abspath(__file__)).parent


@functools.cache
def toolkit() -> Path:
    """The folder that stands in for the vendor's toolkit."""
    archive = next(_PACKAGE.glob("prefix-*.tar"), None)
    return _PACKAGE.parents[2] if archive is None else _unpack(archive) / "libexec/belay/toolkit"


def _unpack(archive: Path) -> Path:
    """A wheel cannot hold links, of which the toolkit is made, so it holds an archive that is named by its hash."""
    installs = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "belay"
    prefix = installs / archive.stem
    if not prefix.exists():
        installs.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=installs) as draft, tarfile.open(archive) as contents:
            contents.extraction_filter = getattr(tarfile, "tar_filter", None)  # Python has it since 3.11.4.
            contents.extractall(draft)
            try:
                Path(draft, "prefix").rename(prefix)
            except OSError:
                if not prefix.exists():  # Otherwise another process has been quicker.
                    raise
    return prefix


def _run(command: str) -> NoReturn:
    program = toolkit().parents[2] / "bin" / command
    os.execv(program, [str(program), *sys.argv[1:]])


def run_belay() -> NoReturn:
    _run("belay")


def run_belay_cc() -> NoReturn:
    _run("belay-cc")
