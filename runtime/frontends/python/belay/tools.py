"""The checker, the profiler and shaking, each for the launches inside a `with` block.

They see every kernel of the process: those of an Operator, and those that a PyTorch extension launches. No other thread
may be launching when a block begins or ends.
"""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from belay import _native, findings
from belay.errors import Error

_attached: list[str] = []
_profiler_numbers = itertools.count()


def is_any_attached() -> bool:
    return bool(_attached)


@contextlib.contextmanager
def attach(tool: str, number: int = 0) -> Iterator[None]:
    findings.start()
    handle = _native.request("attach_tool", tool=tool, number=number)
    _attached.append(tool)
    try:
        yield
    finally:
        _attached.remove(tool)
        _native.request("detach_tool", handle=handle)


def _refuse_if_shaken(tool: str) -> None:
    if findings.start()["shakes"] or "shake" in _attached:
        raise Error(f"the {tool} cannot watch a shaken run; it needs no other order")


@contextlib.contextmanager
def check() -> Iterator[list[findings.Finding]]:
    """Runs the checker, and gives a list that fills with its findings.

    They are the caller's to judge: they are not printed, and do not fail the process or the test.
    """
    _refuse_if_shaken("checker")
    with findings.collect() as found, attach("checker"), attach("crash handler"):
        yield found


@contextlib.contextmanager
def shake(seed: int) -> Iterator[None]:
    """Runs pipes and cores in another order that the device allows, with garbage in fresh memory."""
    settings = findings.start()
    if settings["checks"] or settings["profiles"] or "checker" in _attached or "profiler" in _attached:
        raise Error("shaking is for plain runs; the checker and the profiler need no other order")
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise ValueError(f"the seed is {seed!r}, and must be a whole number from 0 to 2**32 - 1")
    with attach("shake", seed):
        yield


@dataclasses.dataclass(frozen=True)
class LaunchProfile:
    """The profiler's estimate for one launch."""

    kernel: str
    estimated_us: float
    bound_by: str
    summary: dict[str, Any] = dataclasses.field(repr=False)
    """The launch's whole entry of summary.json, with its pipes, lines and advice."""


@contextlib.contextmanager
def profile() -> Iterator[list[LaunchProfile]]:
    """Runs the profiler, and gives a list that holds each launch's estimate once the block has ended."""
    _refuse_if_shaken("profiler")
    number = next(_profiler_numbers)
    launches: list[LaunchProfile] = []
    try:
        with attach("profiler", number):
            yield launches
    finally:
        entries = _native.request("take_profiles", number=number)
    for entry in entries:
        if "failure" in entry:
            raise Error(f"the profile of a launch is lost: {entry['failure']}")
        launches.append(LaunchProfile(entry["name"], entry["estimated_us"], entry["bound_by"], entry))
