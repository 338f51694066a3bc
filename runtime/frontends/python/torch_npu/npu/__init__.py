"""torch.npu, which is also torch_npu.npu."""

import warnings
from typing import Any

import torch

from belay import findings
from torch_npu.npu._devices import (
    current_device,
    device,
    device_count,
    empty_cache,
    get_device_name,
    get_device_properties,
    is_available,
    max_memory_allocated,
    mem_get_info,
    memory_allocated,
    reset_peak_memory_stats,
    set_device,
    synchronize,
)
from torch_npu.npu.graphs import NPUGraph, graph, graph_pool_handle, is_current_stream_capturing
from torch_npu.npu.random import get_rng_state, initial_seed, manual_seed, manual_seed_all, set_rng_state
from torch_npu.npu.streams import Event, Stream, current_stream, default_stream, set_stream, stream

__all__ = [
    "Event",
    "NPUGraph",
    "Stream",
    "config",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "empty_cache",
    "get_device_name",
    "get_device_properties",
    "get_rng_state",
    "graph",
    "graph_pool_handle",
    "init",
    "initial_seed",
    "is_available",
    "is_current_stream_capturing",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "max_memory_allocated",
    "mem_get_info",
    "memory_allocated",
    "reset_peak_memory_stats",
    "set_compile_mode",
    "set_device",
    "set_rng_state",
    "set_stream",
    "stream",
    "synchronize",
]

# No memory is cached, so what is reserved is what is allocated.
memory_reserved = memory_allocated
max_memory_reserved = max_memory_allocated


def init() -> None:
    findings.start()


_lazy_init = init  # torch calls this before the device's first use.


def is_initialized() -> bool:
    return findings.has_started()


def _is_in_bad_fork() -> bool:
    return False  # A forked process can go on using the devices.


def is_bf16_supported() -> bool:
    return True


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


def set_compile_mode(jit_compile: bool = False) -> None:
    if jit_compile:
        raise NotImplementedError("Belay's torch_npu has no jit_compile, which builds the vendor's built-in operators")


class _Config:
    __slots__ = ("_allows_internal_format",)

    def __init__(self) -> None:
        self._allows_internal_format = False

    @property
    def allow_internal_format(self) -> bool:
        """Without this, a cast to FRACTAL_NZ gives a tensor in ND."""
        return self._allows_internal_format

    @allow_internal_format.setter
    def allow_internal_format(self, is_allowed: bool) -> None:
        if is_allowed and get_device_name().startswith("Ascend950"):
            warnings.warn("an Ascend 950 has no internal formats, so allow_internal_format stays off", stacklevel=2)
            return
        self._allows_internal_format = bool(is_allowed)
        torch.ops.belay.allow_internal_format(bool(is_allowed))


config = _Config()


def __getattr__(name: str) -> Any:
    raise AttributeError(f"Belay's torch.npu does not have {name}")
