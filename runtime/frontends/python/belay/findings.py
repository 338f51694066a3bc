"""Takes findings from the runtime, adds the Python line that led to each, and hands them to whoever collects them."""

import atexit
import collections
import contextlib
import ctypes
import dataclasses
import functools
import json
import linecache
import os
import sys
import threading
from collections.abc import Collection, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from belay import _native

# The pytest plug-in sets these, so that the processes that a test starts report to that test.
LOG_VARIABLE = "BELAY_PYTEST_LOG"
EXPECTED_VARIABLE = "BELAY_PYTEST_EXPECTED"

_LIBRARY_PACKAGES = {"belay", "torch", "torch_npu", "contextlib", "pluggy", "_pytest"}


@dataclasses.dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a kernel, or with the host's use of the device."""

    kind: str
    """Such as "pipe-race"."""
    severity: Literal["error", "warning"]
    file: str
    line: int
    message: str
    kernel: str
    """Empty for a finding in host code."""
    python_file: str
    """With `python_line`, where the program's own Python code was. Empty if none was running."""
    python_line: int
    text: str = dataclasses.field(repr=False)
    """All of it, with its notes, as `belay check` prints it."""

    def __str__(self) -> str:
        return self.text


_lock = threading.RLock()
_collectors: list[list[Finding]] = []
_claims: list[Collection[str]] = []
# The latest findings, each with its number among all and its thread, for the exception of a launch that has stopped.
_recent: collections.deque[tuple[int, int, Finding]] = collections.deque(maxlen=1000)
delivered = 0


def _python_place(thread: int) -> tuple[str, int]:
    frame: FrameType | None = sys._current_frames().get(thread)
    while frame is not None and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARY_PACKAGES:
        frame = frame.f_back
    return ("", 0) if frame is None else (frame.f_code.co_filename, frame.f_lineno)


def _make_finding(record: dict[str, Any]) -> Finding:
    python_file, python_line = _python_place(record["thread"])
    file, line, text = record["file"], record["line"], record["text"]
    if python_file:
        quoted = f"{python_line:>5} | {linecache.getline(python_file, python_line).rstrip()}\n"
        if file:
            text += f"{python_file}:{python_line}: note: in Python, from here\n{quoted}"
        else:
            file, line = python_file, python_line
            headline, _, notes = text.partition("\n")
            text = f"{file}:{line}: {headline.partition(': ')[2]}\n{quoted}{notes}"
    return Finding(
        record["kind"],
        record["severity"],
        file,
        line,
        record["message"],
        record["kernel"],
        python_file,
        python_line,
        text,
    )


def deliver() -> None:
    """Hands on the findings that the runtime has met since the last call."""
    global delivered
    with _lock:
        for record in _native.request("take_findings"):
            finding = _make_finding(record)
            _recent.append((delivered, record["thread"], finding))
            delivered += 1
            for collector in _collectors:
                collector.append(finding)
            if _collectors:
                continue
            if log := os.environ.get(LOG_VARIABLE):
                with open(log, "a", encoding="utf-8") as file:
                    file.write(json.dumps(dataclasses.asdict(finding)) + "\n")
            elif finding.python_file and not record["is_claimed"]:
                print(f"{finding.python_file}:{finding.python_line}: note: in Python, from here", file=sys.stderr)


def take_logged(log: Path) -> list[Finding]:
    """Empties a file that LOG_VARIABLE names."""
    deliver()
    lines = log.read_text(encoding="utf-8").splitlines()
    log.write_text("")
    return [Finding(**json.loads(line)) for line in lines]


def of_this_thread(since: int) -> list[Finding]:
    """`since` is an earlier value of `delivered`."""
    deliver()
    with _lock:
        return [finding for number, thread, finding in _recent if number >= since and thread == threading.get_ident()]


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)  # type: ignore[untyped-decorator]
def _deliver_when_call_returns(_: int) -> int:
    deliver()
    return 0


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


@functools.cache
def start() -> dict[str, Any]:
    """Starts the runtime, which reads its settings once, and returns them."""
    settings: dict[str, Any] = _native.request("describe_process")
    # The interpreter makes a pending call as soon as the call that launched has returned, still on the same line.
    _native.request(
        "listen",
        add_pending_call=ctypes.cast(ctypes.pythonapi.Py_AddPendingCall, ctypes.c_void_p).value,
        take_findings=ctypes.cast(_deliver_when_call_returns, ctypes.c_void_p).value,
    )
    atexit.register(_native.request, "listen", add_pending_call=0, take_findings=0)
    os.register_at_fork(after_in_child=_renew_lock)
    _claims.append(os.environ.get(EXPECTED_VARIABLE, "").split())
    _update_claims()
    return settings


def has_started() -> bool:
    return start.cache_info().currsize != 0


def _update_claims() -> None:
    deliver()
    _native.request("claim", kinds=[kind for kinds in _claims for kind in kinds])


@contextlib.contextmanager
def claim(kinds: Collection[str]) -> Iterator[None]:
    """Meanwhile, findings of these kinds are not printed, and do not fail the process."""
    with _lock:
        _claims.append(kinds)
        _update_claims()
    try:
        yield
    finally:
        with _lock:
            _claims.remove(kinds)
            _update_claims()


@contextlib.contextmanager
def collect() -> Iterator[list[Finding]]:
    """Meanwhile, every finding of this process goes to the list, and nowhere else."""
    findings: list[Finding] = []
    with claim(start()["kinds"]):
        _collectors.append(findings)
        try:
            yield findings
        finally:
            with _lock:
                deliver()
                _collectors[:] = [other for other in _collectors if other is not findings]
