"""The file in which `pytest --belay-profile` keeps each test's estimates."""

import json
import os
from pathlib import Path
from typing import Any, TypeAlias

from belay.errors import Error

_VERSION = 1

# For each kernel, the microseconds of its launches, in order.
Estimates: TypeAlias = dict[str, list[float]]


def _are_estimates(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(times, list) and times and all(isinstance(time, int | float) and time > 0 for time in times)
        for times in value.values()
    )


def read(file: Path) -> dict[str, Estimates]:
    """By the ID of the test. A file that does not exist holds none."""
    if not file.exists():
        return {}
    try:
        contents = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise Error(f"cannot read the baseline {file}: {error}") from None
    version = contents.get("version") if isinstance(contents, dict) else None
    if isinstance(version, int) and version > _VERSION:
        raise Error(f"the baseline {file} has version {version}, and this Belay reads version {_VERSION}; update Belay")
    tests = contents.get("tests") if version == _VERSION else None
    if not isinstance(tests, dict) or not all(map(_are_estimates, tests.values())):
        raise Error(f"the baseline {file} is damaged, or was not written by pytest --belay-profile")
    return tests


def update(file: Path, tests: dict[str, Estimates]) -> None:
    """Keeps the other tests of the file, which is replaced whole or not at all."""
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.{os.getpid()}")
    draft.write_text(json.dumps({"version": _VERSION, "tests": read(target) | tests}, indent=1, sort_keys=True) + "\n")
    draft.replace(target)
