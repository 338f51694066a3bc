"""Streams and events."""

import contextlib
import ctypes
from collections.abc import Iterator
from typing import Any

import torch

from torch_npu.npu import _acl, _devices
from torch_npu.npu._devices import Device


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: Any) -> "Stream":
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, torch.device("npu", _devices.index_of(device)), priority=priority)

    def __init__(self, device: Device = None, priority: int = 0, **identity: Any) -> None:
        pass

    @property
    def npu_stream(self) -> int:
        """acl's handle, for an extension that takes one."""
        if self.stream_id != 0:
            return self.stream_id
        with _devices.device(self.device):
            return int(_acl.query("aclrtCtxGetCurrentDefaultStream", ctypes.c_void_p))

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.npu_stream)

    def record_event(self, event: torch.Event | None = None) -> torch.Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: torch.Event) -> None:
        event.wait(self)

    def wait_stream(self, stream: torch.Stream) -> None:
        event = Event()
        event.record(stream)
        event.wait(self)


class Event(torch.Event):
    """Its times are the host's, and say nothing of the device; belay.profile estimates those."""

    def __new__(cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> "Event":
        if interprocess:
            raise NotImplementedError("Belay's torch_npu has no events between processes")
        return super().__new__(cls, torch.device("npu"), enable_timing=enable_timing, blocking=blocking)

    def __init__(self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> None:
        pass


def _with_id(stream_id: int, like: torch.Stream) -> Stream:
    return Stream(stream_id=stream_id, device_index=like.device_index, device_type=like.device_type)


def current_stream(device: Device = None) -> Stream:
    current = torch.accelerator.current_stream(_devices.index_of(device))
    return _with_id(current.stream_id, current)


def default_stream(device: Device = None) -> Stream:
    return _with_id(0, current_stream(device))


def set_stream(stream: torch.Stream) -> None:
    torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    """Makes a stream and its device the current ones."""
    if stream is None:
        yield
        return
    with _devices.device(stream.device):
        earlier = current_stream()
        set_stream(stream)
        try:
            yield
        finally:
            set_stream(earlier)
