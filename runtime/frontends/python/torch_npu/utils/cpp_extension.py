"""Building an extension with setuptools."""

from pathlib import Path
from typing import Any

import torch.utils.cpp_extension

from torch_npu import _backend

PYTORCH_NPU_INSTALL_PATH = str(Path(_backend.__file__).parent)


def NpuExtension(name: str, sources: list[str], *args: Any, **kwargs: Any) -> Any:
    """A CppExtension that also has the headers and the library of torch_npu, and with those acl's."""
    headers = _backend.torch_include_folder()
    additions = {
        "include_dirs": [f"{PYTORCH_NPU_INSTALL_PATH}/include", str(headers), str(headers / "torch/csrc/api/include")],
        "library_dirs": [f"{PYTORCH_NPU_INSTALL_PATH}/lib"],
        "libraries": ["torch_npu"],
    }
    for option, values in additions.items():
        kwargs[option] = [*kwargs.get(option, []), *values]
    return torch.utils.cpp_extension.CppExtension(name, sources, *args, **kwargs)  # type: ignore[no-untyped-call]
