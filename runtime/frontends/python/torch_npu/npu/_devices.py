"""Choosing and describing devices, and their memory."""

import contextlib
import ctypes
import dataclasses
from collections.abc import Iterator
from typing import TypeAlias

import torch

from belay import _native, findings
from torch_npu.npu import _acl

Device: TypeAlias = torch.device | str | int | None

# Values of aclrtDevAttr.
_CUBE_CORES, _VECTOR_CORES, _TOTAL_MEMORY, _L2_BYTES = 102, 201, 301, 302


def index_of(device: Device) -> int:
    if isinstance(device, int):
        return device
    named = torch.device(device or "npu")
    if named.type != "npu":
        raise ValueError(f"the device is {named}, and must be an NPU")
    return current_device() if named.index is None else named.index


def is_available() -> bool:
    return device_count() > 0


def device_count() -> int:
    return int(_acl.query("aclrtGetDeviceCount", ctypes.c_uint32))


def current_device() -> int:
    findings.start()
    return torch.accelerator.current_device_index()


def set_device(device: Device) -> None:
    if index_of(device) >= 0:
        _acl.call("aclrtSetDevice", index_of(device))


@contextlib.contextmanager
def device(device: Device) -> Iterator[None]:
    earlier = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(earlier)


_on_device = device


def synchronize(device: Device = None) -> None:
    with _on_device(device):
        _acl.call("aclrtSynchronizeDevice")


@dataclasses.dataclass(frozen=True)
class DeviceProperties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int


def get_device_name(device: Device = None) -> str:
    get_name = _native.library().aclrtGetSocName
    get_name.restype = ctypes.c_char_p
    with _on_device(device):
        return str(get_name().decode())


def get_device_properties(device: Device = None) -> DeviceProperties:
    figures = (_TOTAL_MEMORY, _CUBE_CORES, _VECTOR_CORES, _L2_BYTES)
    return DeviceProperties(
        get_device_name(device),
        *(_acl.query("aclrtGetDeviceInfo", ctypes.c_int64, index_of(device), each) for each in figures),
    )


def empty_cache() -> None:
    torch.ops.belay.empty_cache()


def memory_allocated(device: Device = None) -> int:
    return int(torch.ops.belay.memory_usage(index_of(device), False)[0])


def max_memory_allocated(device: Device = None) -> int:
    return int(torch.ops.belay.memory_usage(index_of(device), False)[1])


def reset_peak_memory_stats(device: Device = None) -> None:
    torch.ops.belay.memory_usage(index_of(device), True)


def mem_get_info(device: Device = None) -> tuple[int, int]:
    """The free and the total bytes."""
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    with _on_device(device):
        _acl.call("aclrtGetMemInfo", 0, ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value
