"""These tests run after `belay env`, in the environment that `./build.sh test-torch` makes."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def kernels(tmp_path_factory):
    library = tmp_path_factory.mktemp("kernels") / "libkernels.so"
    source = Path(__file__).with_name("kernels.asc")
    subprocess.run(["belay-cc", "-shared", "--sanitizer", "--cover", source, "-o", library], check=True)
    os.environ["KERNELS_LIBRARY"] = str(library)


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder of its own. Gives its status and all that it prints."""

    def run_command(*command, files=None, **variables):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(textwrap.dedent(text))
        environment = {name: value for name, value in os.environ.items() if not name.startswith("BELAY_PYTEST")}
        environment["PYTHONPATH"] += f":{Path(__file__).parent}"
        words = [sys.executable if word == "python" else word for word in command]
        done = subprocess.run(
            words,
            cwd=tmp_path,
            env=environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout

    return run_command
