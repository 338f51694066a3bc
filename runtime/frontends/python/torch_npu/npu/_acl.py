"""Calls of acl that PyTorch's own classes do not reach."""

import ctypes
from typing import Any

from belay import _native, findings


def call(name: str, *arguments: Any) -> None:
    findings.start()
    library = _native.library()
    if getattr(library, name)(*arguments) != 0:
        raise RuntimeError(library.aclGetRecentErrMsg().decode(errors="replace"))


def query(name: str, result_type: type[Any], *arguments: Any) -> Any:
    """For a call whose last parameter points to its result."""
    result = result_type()
    call(name, *arguments, ctypes.byref(result))
    return result.value
