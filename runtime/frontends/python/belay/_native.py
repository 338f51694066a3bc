"""Calls libbelay_python. native/requests.cc is the other side."""

import ctypes
import functools
import json
import sys
from pathlib import Path
from typing import Any

from belay import _installation
from belay.errors import CompileError, Error

# A process holds one library of each name. A conda environment has newer builds of these than the system, and its
# packages need them, so they must be loaded before Belay's libraries would bring in the system's.
_SHARED_WITH_ENVIRONMENT = ("libgcc_s.so.1", "libstdc++.so.6", "libsleef.so.3", "libzstd.so.1")


@functools.cache
def library() -> ctypes.CDLL:
    """Its functions include acl's. A call releases the interpreter's lock."""
    for name in _SHARED_WITH_ENVIRONMENT:
        if (own := Path(sys.base_prefix, "lib", name)).exists():
            ctypes.CDLL(str(own))
    # The real name leads to the other libraries, which lie beside it.
    loaded = ctypes.CDLL(str((_installation.toolkit() / "lib64/libbelay_python.so").resolve()))
    loaded.belay_python_request.restype = ctypes.c_char_p
    loaded.belay_python_run.restype = ctypes.c_bool
    loaded.aclGetRecentErrMsg.restype = ctypes.c_char_p
    return loaded


def error_of(answer: dict[str, Any]) -> Error:
    return (CompileError if answer.get("is_of_compiler") else Error)(answer["error"])


def request(name: str, /, **members: Any) -> Any:
    answer = json.loads(library().belay_python_request(name.encode(), json.dumps(members).encode()))
    if "error" in answer:
        raise error_of(answer)
    return answer["result"]
