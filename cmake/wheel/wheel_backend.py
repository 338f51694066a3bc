"""What `pip install .` calls. It builds Belay with CMake, and needs no package of Python's.

The wheel holds the package `belay`, and in that an archive of the whole install. With `--config-settings build=DIR`, it
is made from a build folder that exists already.
"""

import base64
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_VERSION = re.findall(r"project\(Belay VERSION (\S+)", (_ROOT / "CMakeLists.txt").read_text())[0]
# The package loads its library with ctypes, so the wheel is for any interpreter.
_TAG = f"py3-none-linux_{platform.machine()}"

_METADATA = f"""Metadata-Version: 2.1
Name: belay
Version: {_VERSION}
Summary: Runs Ascend C kernels on the CPU
Requires-Python: >=3.10
Requires-Dist: numpy
Requires-Dist: ml_dtypes
"""

_ENTRY_POINTS = """[console_scripts]
belay = belay._installation:run_belay
belay-cc = belay._installation:run_belay_cc

[pytest11]
belay = belay.pytest_plugin
"""

_ADVICE = "Belay needs clang 19 or newer, CMake and a few libraries; its ./build.sh all installs or lists them."


def _run_cmake(*arguments: str | Path) -> None:
    if shutil.which("cmake") is None:
        raise SystemExit(f"error: cmake is not on PATH. {_ADVICE}")
    if subprocess.run(["cmake", *arguments], check=False).returncode != 0:
        raise SystemExit(f"error: CMake has failed, as it says above. {_ADVICE}")


def _install(build: Path, prefix: Path) -> None:
    if not (build / "CMakeCache.txt").exists():
        generator = ["-G", "Ninja"] if shutil.which("ninja") else []
        _run_cmake("-S", _ROOT, "-B", build, *generator, "--log-level=WARNING", "-DBELAY_BUILD_TESTS=OFF")
    _run_cmake("--build", build, "--target", "belay_sdk", "--parallel", str(os.cpu_count() or 1))
    _run_cmake("--install", build, "--prefix", prefix)


def _contents(prefix: Path) -> dict[str, bytes]:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as packed:
        packed.add(prefix, "prefix")
    package = prefix / "libexec/belay/toolkit/python/site-packages/belay"
    files = {f"belay/{file.name}": file.read_bytes() for file in sorted(package.iterdir())}
    files[f"belay/prefix-{_VERSION}-{hashlib.sha256(archive.getbuffer()).hexdigest()[:12]}.tar"] = archive.getvalue()
    return files


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        _install(_ROOT / (config_settings or {}).get("build", f"{scratch}/build"), Path(scratch, "prefix"))
        files = _contents(Path(scratch, "prefix"))
    about = f"belay-{_VERSION}.dist-info"
    files[f"{about}/METADATA"] = _METADATA.encode()
    files[f"{about}/entry_points.txt"] = _ENTRY_POINTS.encode()
    files[f"{about}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: belay\nRoot-Is-Purelib: false\nTag: {_TAG}\n".encode()
    record = "".join(
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for name, data in files.items()
    )
    files[f"{about}/RECORD"] = f"{record}{about}/RECORD,,\n".encode()

    wheel_name = f"belay-{_VERSION}-{_TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    name = f"belay-{_VERSION}"
    archive = Path(sdist_directory, f"{name}.tar.gz").resolve()
    extras = (f"--prefix={name}/", f"--add-virtual-file={name}/PKG-INFO:{_METADATA}")
    subprocess.run(["git", "archive", *extras, f"--output={archive}", "HEAD"], cwd=_ROOT, check=True)
    return archive.name
