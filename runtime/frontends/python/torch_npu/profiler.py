"""torch_npu.profiler, over Belay's profiler. Each duration is its estimate for the device, and no measured time."""

import contextlib
import enum
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

import torch
from torch.profiler import ProfilerAction

import belay

__all__ = ["ProfilerAction", "ProfilerActivity", "profile", "schedule"]

Schedule = Callable[[int], ProfilerAction]


class ProfilerActivity(enum.Enum):
    CPU = 0
    NPU = 1


def schedule(wait: int, active: int, warmup: int = 0, repeat: int = 0, skip_first: int = 0) -> Schedule:
    made: Schedule = torch.profiler.schedule(
        wait=wait, warmup=warmup, active=active, repeat=repeat, skip_first=skip_first
    )
    return made


def _name_in_trace(launch: belay.LaunchProfile) -> str:
    """The device's traces name an operator by its type, and any other kernel by its function."""
    return str(launch.summary.get("operator", launch.kernel))


class profile:
    """Records the kernels that are launched in the steps that the schedule chooses."""

    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] = (ProfilerActivity.NPU,),
        schedule: Schedule = lambda _: ProfilerAction.RECORD,
        on_trace_ready: Callable[["profile"], object] | None = None,
        **others: Any,
    ) -> None:
        refused = [name for name, value in others.items() if value]
        refused += [str(activity) for activity in activities if activity != ProfilerActivity.NPU]
        if refused:
            raise NotImplementedError(f"Belay's torch_npu.profiler times kernels only, without {', '.join(refused)}")
        self.step_num = 0
        self._schedule = schedule
        self._on_trace_ready = on_trace_ready
        self._recording: contextlib.ExitStack | None = None
        self._launches: list[belay.LaunchProfile] = []

    def __enter__(self) -> "profile":
        self.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.stop()

    def start(self) -> None:
        records = self._schedule(self.step_num) in (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE)
        if records and self._recording is None:
            torch.get_device_module("npu").synchronize()
            self._recording = contextlib.ExitStack()
            self._launches = self._recording.enter_context(belay.profile())

    def step(self) -> None:
        if self._schedule(self.step_num) != ProfilerAction.RECORD:
            self.stop()
        self.step_num += 1
        self.start()

    def stop(self) -> None:
        if self._recording is None:
            return
        recording, self._recording = self._recording, None
        with recording:
            torch.get_device_module("npu").synchronize()
        if self._on_trace_ready is not None:
            self._on_trace_ready(self)

    def export_chrome_trace(self, output_path: str | os.PathLike[str]) -> None:
        """Writes the launches of the latest recording, one after another."""
        if self._recording is not None:
            raise RuntimeError("the profiler is still recording; export its trace once it has stopped")
        events = []
        start = 0.0
        for launch in self._launches:
            place = {"pid": "Belay's estimate", "tid": "kernels", "ts": start, "dur": launch.estimated_us}
            events.append({"ph": "X", "name": _name_in_trace(launch), **place, "args": {"bound_by": launch.bound_by}})
            start += launch.estimated_us
        Path(output_path).write_text(json.dumps(events), encoding="utf-8")


def __getattr__(name: str) -> Any:
    raise AttributeError(f"Belay's torch_npu.profiler does not have {name}")
