"""Capturing a stream's work, to replay it. Both kernels and aten's operators are captured."""

import contextlib
import ctypes
import functools
import itertools
import weakref
from collections.abc import Iterator

from belay import _native
from torch_npu.npu import _acl, _devices, streams

_CAPTURE_MODES = {"global": 0, "thread_local": 1, "relaxed": 2}
_pools = itertools.count(1)


def graph_pool_handle() -> tuple[int, int]:
    """Graphs that share a pool may share memory on the device. Here each keeps its own, so a pool is only a name."""
    return (0, next(_pools))


def is_current_stream_capturing() -> bool:
    status, model = ctypes.c_int(), ctypes.c_void_p()
    _acl.call("aclmdlRICaptureGetInfo", streams.current_stream(), ctypes.byref(status), ctypes.byref(model))
    return status.value != 0


class NPUGraph:
    def __init__(self) -> None:
        self._model: ctypes.c_void_p | None = None
        self._destroy: weakref.finalize[..., NPUGraph] | None = None
        self._pool = graph_pool_handle()

    def capture_begin(self, pool: tuple[int, int] | None = None, capture_error_mode: str = "global") -> None:
        if self._model is not None:
            raise RuntimeError("this graph has been captured already; call reset() first")
        if streams.current_stream() == streams.default_stream():
            raise RuntimeError("a graph must be captured on another stream than the default one")
        if capture_error_mode not in _CAPTURE_MODES:
            raise ValueError(
                f"capture_error_mode is {capture_error_mode!r}, and must be one of {', '.join(_CAPTURE_MODES)}"
            )
        self._pool = pool or self._pool
        _acl.call("aclmdlRICaptureBegin", streams.current_stream(), _CAPTURE_MODES[capture_error_mode])

    def capture_end(self) -> None:
        self._model = ctypes.c_void_p(_acl.query("aclmdlRICaptureEnd", ctypes.c_void_p, streams.current_stream()))
        self._destroy = weakref.finalize(self, _native.library().aclmdlRIDestroy, self._model)
        self._destroy.atexit = False  # type: ignore[misc]

    def replay(self) -> None:
        if self._model is None:
            raise RuntimeError("this graph has not been captured")
        _acl.call("aclmdlRIExecuteAsync", self._model, streams.current_stream())

    def reset(self) -> None:
        if self._destroy is not None:
            self._destroy()
        self._model = self._destroy = None

    def pool(self) -> tuple[int, int]:
        return self._pool


@functools.cache
def _capture_stream(device: int) -> streams.Stream:
    return streams.Stream(device)


@contextlib.contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: tuple[int, int] | None = None,
    stream: streams.Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    """`auto_dispatch_capture` is for built-in attention operators, none of which Belay has, so it changes nothing."""
    _devices.synchronize()
    _devices.empty_cache()
    with streams.stream(stream or _capture_stream(_devices.current_device())):
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
