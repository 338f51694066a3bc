"""Makes a case's inputs, and moves arrays to and from the files of `belay op`."""

import contextlib
import importlib.util
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from belay_cases.case import Tensor

Array = NDArray[Any]

# References spell np.dtype("bfloat16"), which NumPy knows only once this is imported.
with contextlib.suppress(ModuleNotFoundError):
    importlib.import_module("ml_dtypes")

_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)

# The module and the name of each type that NumPy lacks.
_NARROW_TYPES = {
    "bfloat16": ("ml_dtypes", "bfloat16"),
    "float8_e4m3fn": ("ml_dtypes", "float8_e4m3fn"),
    "float8_e5m2": ("ml_dtypes", "float8_e5m2"),
    "float8_e8m0": ("ml_dtypes", "float8_e8m0fnu"),
    "float4_e2m1": ("ml_dtypes", "float4_e2m1fn"),
    "int4": ("ml_dtypes", "int4"),
    "hifloat8": ("en_dtypes", "hifloat8"),
    "float4_e1m2": ("en_dtypes", "float4_e1m2"),
}
# References that use the vendor's module test the names of its types, which differ from those of ml_dtypes.
if importlib.util.find_spec("en_dtypes"):
    _NARROW_TYPES |= {name: ("en_dtypes", name) for name in ("float8_e8m0", "float4_e2m1")}


def numpy_type(name: str) -> np.dtype[Any]:
    """An array of complex32 is one of float16, with a last axis for the two parts. One of uint1 is packed bytes."""
    if name in _NARROW_TYPES:
        module, attribute = _NARROW_TYPES[name]
        element: type[np.generic] = getattr(importlib.import_module(module), attribute)
        return np.dtype(element)
    return np.dtype({"complex32": "float16", "uint1": "uint8"}.get(name, name))


def is_integer(name: str) -> bool:
    return name.startswith(("int", "uint", "bool"))


def _integers(tensor: Tensor, count: int, random: np.random.Generator) -> Array:
    bits = int(tensor.type.lstrip("uint")) if tensor.type != "bool" else 1
    least = -(1 << bits - 1) if tensor.type.startswith("int") else 0
    most = least + (1 << bits) - 1

    def held(value: float) -> int:
        return int(min(max(value, least), most))

    low, high, *special = [None if each is None or math.isnan(each) else each for each in (*tensor.values, None, None)]
    if low is None:
        low = min(1 if bits > 1 else 0, high if high is not None else 1)
    ends = sorted([held(low), held(high if high is not None else low + 8)])
    wide = np.uint64 if tensor.type == "uint64" else np.int64
    values: Array = random.integers(ends[0], ends[1], count, dtype=wide, endpoint=True)
    return _mix_in(values, [held(each) for each in special if each is not None and math.isfinite(each)], random)


def _floats(tensor: Tensor, count: int, random: np.random.Generator) -> Array:
    given: list[float | None] = [*tensor.values, None, None]
    low, high, *special = given
    if low is None:
        low = min(-1, high - 2) if high is not None else -1
    if high is None:
        high = max(1, low + 2)
    if low == high or (math.isnan(low) and math.isnan(high)):
        return np.full(count, low, dtype=np.float64)
    largest = {"float16": 65504.0, "complex32": 65504.0, "float64": sys.float_info.max}.get(
        tensor.type, _LARGEST_FLOAT32
    )
    # An end that is no finite number stands for the type's own end, and is mixed in as well.
    special += [end for end in (low, high) if not math.isfinite(end)]
    low, high = np.clip(
        [-largest if math.isnan(low) else low, largest if math.isnan(high) else high], -largest, largest
    )
    share = random.random(count)
    return _mix_in(low * (1 - share) + high * share, [each for each in special if each is not None], random)


def _mix_in(values: Array, special: list[Any], random: np.random.Generator) -> Array:
    for value in special if values.size else []:
        values[random.integers(0, values.size, 1 + values.size // 64)] = value
    return values


def generate(tensor: Tensor, random: np.random.Generator) -> Array:
    if tensor.type == "uint1":
        return random.integers(0, 256, (math.prod(tensor.shape) + 7) // 8, dtype=np.uint8)
    element = numpy_type(tensor.type)
    shape = (*tensor.shape, 2) if tensor.type == "complex32" else tensor.shape
    count = math.prod(shape)
    values = (_integers if is_integer(tensor.type) else _floats)(tensor, count, random)
    if element.kind == "c":
        parts = np.stack([values, _floats(tensor, count, random)], axis=-1)
        values = parts.view(np.complex128)
    return values.astype(element).reshape(shape)


def as_array(value: Any) -> Array:
    """References give arrays, numbers or PyTorch's tensors, whose narrow floats NumPy does not take."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
        value = value.resolve_conj().numpy()
    return np.asarray(value)


def save(file: Path, array: Array, tensor: Tensor) -> None:
    """A type that NumPy lacks is saved as its bits."""
    array = np.asarray(array, dtype=numpy_type(tensor.type), order="C")
    if tensor.type == "complex32":
        array = array.view(np.uint32)[..., 0]
    elif tensor.type == "uint1":
        array = np.unpackbits(array, count=math.prod(tensor.shape), bitorder="little").reshape(tensor.shape)
    elif tensor.type in _NARROW_TYPES:
        array = array.view(f"uint{8 * array.itemsize}")
    np.save(file, array)


def load(file: Path, type_name: str) -> Array:
    array: Array = np.load(file)
    if type_name == "uint1":
        return np.packbits(array.reshape(-1).view(np.uint8), bitorder="little")
    return array.reshape(-1).view(numpy_type(type_name)) if array.dtype.kind == "V" else array
