"""Belay's stand-in for torch_npu: the device `npu` of PyTorch, on the CPU.

It is on Python's path only after `belay env`, so it never hides a real torch_npu unasked.
"""

import warnings
from typing import Any


def _autoload() -> None:
    """torch calls this as it is imported, which may be by the next lines. Importing this package is enough."""


import torch  # noqa: E402
from torch.utils import backend_registration  # noqa: E402

from torch_npu import _backend, _distributed, _torchair, npu, profiler, utils  # noqa: E402
from torch_npu._built_in import *  # noqa: E402, F403
from torch_npu._type_codes import TYPE_CODES  # noqa: E402

__version__ = "2.10.0+belay"
__all__ = ["npu", "profiler", "utils"]

_backend.load()
backend_registration.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)  # type: ignore[no-untyped-call]
backend_registration.generate_methods_for_privateuse1_backend(for_storage=True)
_torchair.register()
_distributed.register()
# Printing a tensor casts it to double, which is none of the program's doing.
warnings.filterwarnings("ignore", "the device has no double", module="torch._tensor_str")


def __getattr__(name: str) -> Any:
    if name in TYPE_CODES:
        return TYPE_CODES[name]
    raise AttributeError(f"Belay's torch_npu does not have {name}")
