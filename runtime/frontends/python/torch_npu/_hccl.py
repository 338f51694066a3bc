"""HCCL's communicators and collectives, for tensors."""

import ctypes
import datetime
from collections.abc import Sequence
from typing import Any

import torch
import torch.distributed as dist
from torch._C._distributed_c10d import Store

from belay import _native, findings
from torch_npu import npu

_ROOT_INFO_BYTES = 4108
_NAME_BYTES = 128
_TYPES = {
    torch.int8: 0,
    torch.int16: 1,
    torch.int32: 2,
    torch.float16: 3,
    torch.float32: 4,
    torch.int64: 5,
    torch.uint8: 7,
    torch.bool: 7,
    torch.float64: 10,
    torch.bfloat16: 11,
}
_SUM, _PRODUCT, _MAX, _MIN = range(4)


class _Item(ctypes.Structure):
    """HcclSendRecvItem."""

    _fields_ = (
        ("receives", ctypes.c_int),
        ("buffer", ctypes.c_void_p),
        ("count", ctypes.c_uint64),
        ("type", ctypes.c_int),
        ("rank", ctypes.c_uint32),
    )


def _code_of(dtype: torch.dtype) -> int:
    if dtype not in _TYPES:
        raise TypeError(f"HCCL does not take {dtype}")
    return _TYPES[dtype]


def _for_c(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return ctypes.c_void_p(value.data_ptr())
    if isinstance(value, torch.dtype):
        return _code_of(value)
    return ctypes.c_uint64(value) if isinstance(value, int) else value


def _call(name: str, *arguments: Any) -> None:
    findings.start()
    if (code := getattr(_native.library(), name)(*map(_for_c, arguments))) != 0:
        raise RuntimeError(f"{name} has failed with {code}")


class Communicator:
    """It has a stream of its own, so that the program can compute while a collective waits."""

    def __init__(self, store: Store, key: str, rank: int, size: int) -> None:
        self.size = size
        self.stream = npu.Stream()
        # Their tensors must last for as long as the stream may use them.
        self.unfinished: list[Work] = []
        root_info = ctypes.create_string_buffer(_ROOT_INFO_BYTES)
        if rank == 0:
            _call("HcclGetRootInfo", root_info)
            store.set(key, root_info.value.decode())
        root_info.value = store.get(key)
        self.handle = ctypes.c_void_p()
        _call("HcclCommInitRootInfo", size, root_info, rank, ctypes.byref(self.handle))
        # A later group may have the same key.
        if rank == 0:
            store.delete_key(key)

    def name(self) -> str:
        name = ctypes.create_string_buffer(_NAME_BYTES)
        _call("HcclGetCommName", self.handle, name)
        return name.value.decode()

    def destroy(self) -> None:
        self.stream.synchronize()
        _call("HcclCommDestroy", self.handle)


class Work(dist.Work):
    """The calls of one collective. `wait` holds the host until they are over."""

    def __init__(self, communicator: Communicator) -> None:
        super().__init__()
        self._communicator = communicator
        self._buffers: list[torch.Tensor] = []
        self._results: list[torch.Tensor] = []
        self._copies: list[tuple[torch.Tensor, torch.Tensor]] = []
        self._averaged: list[torch.Tensor] = []
        self._end: torch.Event | None = None

    def read(self, tensor: torch.Tensor) -> torch.Tensor:
        """The tensor as one piece of the device's memory."""
        self._buffers.append(tensor.detach().to(self._communicator.stream.device).contiguous())
        return self._buffers[-1]

    def updated(self, tensor: torch.Tensor) -> torch.Tensor:
        """The same, for a tensor that the collective writes."""
        self.copy_afterwards(tensor, self.read(tensor))
        return self._buffers[-1]

    def copy_afterwards(self, result: torch.Tensor, buffer: torch.Tensor) -> None:
        self._results.append(result)
        if result.data_ptr() != buffer.data_ptr():
            self._copies.append((result.detach(), buffer))

    def reduction(self, options: Any, result: torch.Tensor) -> int:
        kind = dist.ReduceOp.SUM if options is None else options.reduceOp.op
        if kind == dist.ReduceOp.AVG:
            self._averaged.append(result)
            return _SUM
        codes = {
            dist.ReduceOp.SUM: _MAX if result.dtype == torch.bool else _SUM,
            dist.ReduceOp.PRODUCT: _PRODUCT,
            dist.ReduceOp.MAX: _MAX,
            dist.ReduceOp.MIN: _MIN,
        }
        if kind not in codes:
            raise ValueError(f"HCCL does not reduce by {kind}")
        return codes[kind]

    def submit(self, name: str, *arguments: Any) -> "Work":
        communicator = self._communicator
        communicator.stream.wait_stream(npu.current_stream(communicator.stream.device))
        _call(name, *arguments, communicator.handle, communicator.stream)
        if self._end is None:
            communicator.unfinished.append(self)
        self._end = communicator.stream.record_event()
        return self

    def submit_batch(self, transfers: Sequence[tuple[bool, torch.Tensor, int]]) -> "Work":
        """Each transfer is whether it sends, its tensor and the other rank."""
        items = []
        for sends, tensor, rank in transfers:
            data = self.read(tensor) if sends else self.updated(tensor)
            items.append(_Item(not sends, data.data_ptr(), data.numel(), _code_of(data.dtype), rank))
        return self.submit("HcclBatchSendRecv", (_Item * len(items))(*items), len(items))

    def is_completed(self) -> bool:
        return (self._end is None or self._end.query()) and self.wait()

    def wait(self, timeout: datetime.timedelta | None = None) -> bool:
        if self._end is None:
            return True
        self._end.synchronize()
        self._end = None
        self._communicator.unfinished.remove(self)
        for buffer in self._averaged:
            buffer.div_(self._communicator.size)
        for result, buffer in self._copies:
            result.copy_(buffer)
        return True

    def get_future(self) -> torch.futures.Future[list[torch.Tensor]]:
        self.wait()
        future: torch.futures.Future[list[torch.Tensor]] = torch.futures.Future()
        future.set_result(self._results)
        return future
