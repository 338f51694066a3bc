"""Compiles the device's C++ against the running PyTorch, once, and loads it."""

import ctypes
import fcntl
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import torch

from belay import _installation, _native

_OLDEST_TORCH = (2, 10)
_PACKAGE = Path(os.path.abspath(__file__)).parent
_TORCH = Path(torch.__file__).parent


def require_supported_torch(version: str) -> None:
    if tuple(int(number) for number in re.findall(r"\d+", version)[:2]) < _OLDEST_TORCH:
        raise ImportError(
            f"Belay's torch_npu needs PyTorch {'.'.join(map(str, _OLDEST_TORCH))} or newer, and this is {version}"
        )


def torch_include_folder() -> Path:
    # conda keeps the headers among those of its whole environment.
    for folder in (_TORCH / "include", Path(sysconfig.get_path("include")).parent):
        if (folder / "ATen/ATen.h").exists():
            return folder
    raise ImportError(f"Belay's torch_npu needs PyTorch's C++ headers, and {_TORCH / 'include'} lacks them")


def _key() -> str:
    """Stands for all that the library is made from."""
    digest = hashlib.sha256()
    files = [
        *_PACKAGE.glob("backend/*"),
        *_PACKAGE.glob("include/torch_npu/**/*.h"),
        *_PACKAGE.glob("include/belay/host/*.h"),
    ]
    for file in sorted([*files, _PACKAGE / "include/belay/base/stream_work.h", Path(__file__)]):
        digest.update(file.read_bytes())
    runtime = (_PACKAGE / "lib/libtorch_npu.so").resolve().name
    return f"torch_npu {digest.hexdigest()} {runtime} {torch.__version__} {torch.version.git_version} {_TORCH}"


def _compile(compiler: str, output: Path) -> None:
    source = output.with_suffix(".cpp")
    # As one file, so that PyTorch's headers are read once.
    source.write_text("".join(f'#include "{file}"\n' for file in sorted(_PACKAGE.glob("backend/*.cpp"))))
    command = [
        *(
            compiler,
            "--driver-mode=g++",
            "-std=c++20",
            "-O1",
            "-fvectorize",
            "-w",
            "-shared",
            "-fPIC",
            "-fvisibility=hidden",
        ),
        "-fclang-abi-compat=17",  # Newer releases give some templates other names than the g++ that built PyTorch.
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *(f"-I{_PACKAGE / 'include'}", f"-I{torch_include_folder()}", str(source), "-o", str(output)),
        *(f"-L{_TORCH / 'lib'}", "-ltorch_cpu", "-lc10", f"-L{_installation.toolkit() / 'lib64'}", "-lbelay_runtime"),
    ]
    print(f"belay: compiling torch_npu for PyTorch {torch.__version__}, once ", end="", file=sys.stderr, flush=True)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as compiling:
        while True:
            try:
                messages = compiling.communicate(timeout=2)[0]
                break
            except subprocess.TimeoutExpired:
                print(".", end="", file=sys.stderr, flush=True)
    print(" done" if compiling.returncode == 0 else " failed", file=sys.stderr)
    if compiling.returncode != 0:
        raise ImportError(f"Belay's torch_npu does not compile against PyTorch {torch.__version__}:\n{messages}")


def _find_or_compile() -> str:
    key = _key()
    found = _native.request("find_cached", key=key)
    if "file" in found:
        return str(found["file"])
    # The workers of a test run all get here at once, and one of them is enough.
    with open(Path(found["cache"], "torch_npu.lock"), "w") as lock, tempfile.TemporaryDirectory() as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if file := _native.request("find_cached", key=key).get("file"):
            return str(file)
        output = Path(scratch, "backend.so")
        _compile(found["compiler"], output)
        return str(_native.request("keep_cached", key=key, file=str(output)))


def load() -> None:
    require_supported_torch(torch.__version__)
    ctypes.CDLL(_find_or_compile())
    # Extensions that pybind11 makes leave the symbols of this library to be found in the process.
    ctypes.CDLL(str(_TORCH / "lib/libtorch_python.so"), mode=ctypes.RTLD_GLOBAL)
