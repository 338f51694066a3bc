"""Importing this makes a program that names CUDA devices use the NPUs."""

import functools
from collections.abc import Callable
from typing import Any

import torch

from torch_npu import npu

_TAKE_DEVICES: dict[Any, str] = {
    torch: "arange as_tensor asarray empty empty_like empty_strided eye full full_like linspace logspace normal ones "
    "ones_like rand rand_like randint randint_like randn randn_like randperm scalar_tensor tensor tril_indices "
    "triu_indices zeros zeros_like",
    torch.Tensor: "new_empty new_empty_strided new_full new_ones new_tensor new_zeros to",
    torch.nn.Module: "to to_empty",
}


def _moved(value: Any) -> Any:
    if isinstance(value, torch.device) and value.type == "cuda":
        return torch.device("npu", value.index) if value.index is not None else torch.device("npu")
    if isinstance(value, str) and value.partition(":")[0] == "cuda":
        return value.replace("cuda", "npu")
    return value


def _taking_cuda(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_moved, args), **{name: _moved(value) for name, value in kwargs.items()})

    return call


def _transfer() -> None:
    for owner, names in _TAKE_DEVICES.items():
        for name in names.split():
            setattr(owner, name, _taking_cuda(getattr(owner, name)))
    for name in npu.__all__:
        member = getattr(npu, name)
        if hasattr(torch.cuda, name):
            setattr(torch.cuda, name, member if isinstance(member, type) else _taking_cuda(member))
    setattr(torch.cuda, "CUDAGraph", npu.NPUGraph)  # noqa: B010
    for owner, name in ((torch.Tensor, "cuda"), (torch.nn.Module, "cuda")):
        setattr(owner, name, _taking_cuda(getattr(owner, "npu")))  # noqa: B009
    setattr(torch.Tensor, "is_cuda", getattr(torch.Tensor, "is_npu"))  # noqa: B009, B010


_transfer()
